"""Which tasks of a replayed cell were missed, and why, in words and in a figure."""

import textwrap
from collections.abc import Collection, Iterator

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from overwinter.advice.plain import cut, paragraph, table
from overwinter.arrays import Ints, Mask
from overwinter.report.quantities import counted
from overwinter.worlds.cases.explanation import Misses
from overwinter.worlds.cases.play import EVICTED, HIT, NEVER_SEEN, NOT_FOUND

_RESULTS = {
    HIT: ("hit", "#56B4E9"),
    NOT_FOUND: ("held, and not found", "#882255"),
    EVICTED: ("evicted", "#E69F00"),
    NEVER_SEEN: ("never seen", "#cccccc"),
}
_SILENCE_EDGES = (1, 3, 10, 30, 100, 300, 1000, 3000)
_EXAMPLES, _PARTS = 4, 20


def chosen_tasks(played: Misses, answers: Collection[int]) -> Mask:
    """Those that are scored and, if any `answers` are given, have one of them."""
    chosen = np.zeros(len(played.result), dtype=bool)
    for task in played.scored:
        chosen[task] = not answers or not set(answers).isdisjoint(played.log.answers[task])
    return chosen


def tell_misses(played: Misses, chosen: Mask) -> str:
    is_return = chosen & played.is_return
    rows = [
        [name.capitalize(), *(_part(played.result[among] == code) for among in (chosen, is_return))]
        for code, (name, _) in _RESULTS.items()
    ]
    parts = [table(["", "All tasks", "Returns"], rows)]
    for code, title in ((EVICTED, "had been evicted"), (NOT_FOUND, "was held, and not found")):
        if examples := _examples(played, np.flatnonzero(chosen & (played.result == code))):
            heading = f"The answer {title}. The latest miss of the answers most often missed so:"
            told = ("\n".join(_tell_task(played, *example)) for example in examples)
            parts.append("\n\n".join([paragraph(heading), *told]))
    return "\n\n".join(parts)


def _part(matching: Mask) -> str:
    return f"{matching.sum():,} ({matching.mean():.0%})" if len(matching) else "-"


def _examples(played: Misses, tasks: Ints) -> list[tuple[int, int]]:
    """A task, and how often its answer was missed in the same way."""
    by_answer: dict[tuple[int, ...], list[int]] = {}
    for task in tasks.tolist():
        by_answer.setdefault(played.log.answers[task], []).append(task)
    most_first = sorted(by_answer.values(), key=lambda each: (-len(each), -each[-1]))
    return [(each[-1], len(each)) for each in most_first[:_EXAMPLES]]


def _tell_task(played: Misses, task: int, times: int) -> Iterator[str]:
    log, written = played.log, int(played.note[task])
    yield f"  {cut(log.answer_text(task))}, missed {counted(times, 'time')}"
    yield f"    Task:  {cut(log.texts[task])}"
    yield f"           {played.when(task)}, after a silence of {played.silence[task]:,}"
    yield f"    Note:  {cut(log.texts[written])}"
    lost = f", lost {played.when(played.lost_at[written])}" * bool(played.result[task] == EVICTED)
    yield f"           written {played.when(written)}{lost}"
    shown = ", ".join(log.answer_text(each) for each in played.shown[task])
    yield f"    Shown: {cut(shown or 'nothing')}"


def draw_misses(played: Misses, chosen: Mask, title: str, note: str) -> Figure:
    figure = Figure(figsize=(10, 4.4), layout="constrained")
    by_time, by_silence = figure.subplots(1, 2, sharey=True)
    tasks, again = np.flatnonzero(chosen), np.flatnonzero(chosen & (played.silence >= 0))
    width = (played.scored[-1] - played.scored[0]) // _PARTS + 1
    bands = np.searchsorted(_SILENCE_EDGES, played.silence[again], side="right")
    for axes, groups, among, bar in (
        (by_time, (tasks // width + 0.5) * width, tasks, width),
        (by_silence, bands, again, 1),
    ):
        places, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
        bottom = np.zeros(len(places))
        for code, (name, colour) in _RESULTS.items():
            shares = np.bincount(group_of, played.result[among] == code, len(places)) / sizes
            axes.bar(places, shares, 0.92 * bar, bottom, color=colour, label=name)
            bottom += shares
        axes.grid(False)
    present, counts = np.unique(bands, return_counts=True)
    starts = [f"{(0, *_SILENCE_EDGES)[band]:,}{'+' * (band > 0)}" for band in present.tolist()]
    by_silence.set_xticks(present, [f"{s}\n({n:,})" for s, n in zip(starts, counts, strict=True)])
    by_silence.tick_params(axis="x", labelsize=7.5)
    by_silence.set_xlabel("Silence before the task, in tasks (and how many had it)")
    by_time.set(xlabel="Time (tasks)", ylabel="Share of tasks", ylim=(0, 1))
    by_time.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(*by_time.get_legend_handles_labels(), loc="outside right center", reverse=True)
    figure.suptitle(textwrap.fill(title, 105), fontsize=11, fontweight="bold")
    figure.supxlabel(textwrap.fill(note, 160), fontsize=7.5, color="#555555")
    return figure
