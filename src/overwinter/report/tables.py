"""A study's means and gates, as tables for a paper."""

import math
from collections.abc import Mapping, Sequence

from overwinter.analysis.summary import across_seeds
from overwinter.report.answers import OUTCOME_WORDS
from overwinter.report.comparisons import in_words
from overwinter.report.data import StudyData
from overwinter.report.quantities import number, over_seeds, without_unit
from overwinter.report.style import privilege_key
from overwinter.report.typeset import Table
from overwinter.study.figures import Figure
from overwinter.worlds.labels import SHARE

_LEADING_METRICS = 3


def metrics_of_interest(
    figures: Mapping[str, Figure], data: StudyData, metrics: Sequence[str]
) -> list[str]:
    """Those that the study gates or draws, or else the world's first few."""
    used = {gate.metric for gate in data.gates.values()}
    used |= {name for figure in figures.values() for name in (figure.x, *figure.y)}
    return [metric for metric in metrics if metric in used] or list(metrics[:_LEADING_METRICS])


def summary_table(data: StudyData, metrics: Sequence[str]) -> Table:
    axes = _varying(data)
    summaries = [
        across_seeds(data.runs, axes, name, data.description.metrics[name].limits)
        for name in metrics
    ]
    columns = [[data.name(axis, value) for value in summaries[0][axis]] for axis in axes]
    seeds = data.runs["seed"].nunique()
    for summary in summaries:
        cells = map(_cell, summary["mean"], summary["ci_low"], summary["ci_high"])
        counted = zip(cells, summary["n"], strict=True)
        columns.append([f"{cell} (n = {n})" if 0 < n < seeds else cell for cell, n in counted])
    counts = [n for summary in summaries for n in summary["n"]]
    note = f"Mean ± half of the 95% interval, over {over_seeds(counts)}."
    note = note if seeds > 1 else "One seed: no intervals."
    if any("[" in cell for column in columns[len(axes) :] for cell in column):
        note += " In brackets, the interval itself, where it ends at 0 or 1."
    header = [*map(data.axis_label, axes), *map(data.metric_label, metrics)]
    return Table(header, list(map(list, zip(*columns, strict=True))), _note(data, note))


def gates_table(data: StudyData) -> Table:
    rows = []
    for test in data.tests.to_dict("records"):
        row = {str(column): value for column, value in test.items()}
        words = in_words(row, _varying(data))
        claim = f"{without_unit(data.metric_label(row['metric']))}: {row['claim']}"
        gate, outcome = row["gate"].replace("_", " "), OUTCOME_WORDS[words.outcome]
        rows.append([gate, claim, words.who, words.figure, words.p_holm, outcome])
    header = ["Gate", "Claim", "Comparison", "Estimate [95% interval]", "p (Holm)", "Outcome"]
    return Table(header, rows, _note(data, f"Paired by seed. {data.status}"))


def _cell(mean: float, low: float, high: float) -> str:
    if math.isnan(low):
        return number(mean)
    if math.isclose(mean - low, high - mean, abs_tol=1e-9) and (low, high) != SHARE:
        return f"{number(mean)} ± {number(high - mean)}"
    return f"{number(mean)} [{number(low)}, {number(high)}]"


def _varying(data: StudyData) -> list[str]:
    return [axis for axis in data.axes if axis == "policy" or data.runs[axis].nunique() > 1]


def _note(data: StudyData, method: str) -> str:
    marks = privilege_key(data.runs["privilege"].unique())
    return f"{data.evidence}. {' '.join([method, *data.lacking])} {marks}".strip()
