"""How far each study has come. It takes no lock and writes nothing, so it works during a run."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from overwinter.cache.studies import recorded_studies
from overwinter.errors import OverwinterError
from overwinter.layout import Layout
from overwinter.study.named import named_studies
from overwinter.study.study import load_study
from overwinter.sweep.failures import Failures
from overwinter.sweep.study_cells import cells_now, read_store


def studies_here() -> list[Path]:
    """The named studies, and any others that were run in this folder and still exist."""
    paths = [*named_studies().values(), *(r.study for r in recorded_studies(Layout().store))]
    return [path for path in dict.fromkeys(paths) if path.is_file()]


def status_lines(paths: Sequence[Path]) -> Iterator[str]:
    damaged: list[Path] = []
    store = read_store(Layout().store, damaged.append)
    failed = Failures(Layout().failures).cells()
    unfinished: set[str] = set()
    everything: dict[str, float] = {}
    rows, broken = [], []
    for path in paths:
        try:
            study = load_study(path)
        except OverwinterError as error:
            broken.append(str(error))
            continue
        now = cells_now(study, store)
        unfinished |= now.missing
        estimates = (point.seconds for point in study.points for _ in study.seeds)
        seconds = dict(zip(now.names, estimates, strict=True))
        rows.append((study.name, seconds))
        everything |= seconds
    if not rows:
        raise OverwinterError("\n".join(broken))
    if len(rows) > 1:
        rows.append(("In all", everything))

    width = max([len("study"), *(len(name) for name, _ in rows)])
    yield f"{'study':{width}}  {'done':>9}  {'missing':>9}  {'failed':>9}  time on one core"
    for name, seconds in rows:
        missing = seconds.keys() & unfinished
        counts = len(seconds) - len(missing), len(missing), len(missing & failed)
        left = duration(sum(seconds[key] for key in missing)) if missing else "-"
        yield f"{name:{width}}  {'  '.join(f'{count:9,}' for count in counts)}  {left}"
    for path in damaged:
        yield f"{path} is damaged, so its cells count as missing."
    yield from (f"Cannot read {message}" for message in broken)


def duration(seconds: float) -> str:
    for unit, length in (("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"about {seconds / length:,.0f} {unit}"
    return f"about {max(seconds, 1):.0f} s"
