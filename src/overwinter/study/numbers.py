"""The numbers of a run, as a lock records them. They come from the two files that are committed."""

import csv
import io
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from overwinter.files import canonical, digest
from overwinter.study.lock import Numbers

_DIGITS = 7  # so that rounding differences between machines change nothing
_NEGLIGIBLE = 1e-9  # below this share of a metric's largest mean, a value counts as 0


def numbers_of(
    summary: str, comparisons: Sequence[Mapping[str, Any]], metrics: Sequence[str] | None = None
) -> Numbers:
    """Digest the text of summary.csv and a verdict's comparisons. The order of rows is ignored."""
    header, *rows = csv.reader(io.StringIO(summary, newline=""))
    place = header.index("metric")
    metrics = sorted({row[place] for row in rows}) if metrics is None else list(metrics)
    rows = [row for row in rows if row[place] in metrics]
    scales: dict[str, float] = defaultdict(float)
    for metric, _, mean, *_ in (row[place:] for row in rows):
        scales[metric] = max(scales[metric], abs(float(mean or 0)))
    figures = defaultdict(list)
    for row in rows:
        rounded = (_rounded(each, scales[row[place]]) for each in row[place + 2 : place + 4])
        figures[row[0]].append([*row[1 : place + 2], *rounded])
    for each in comparisons:  # a gate may test a point of a curve, which no summary has
        scale = scales[each["metric"]] or abs(each["mean"] or 0)
        figures[f"gate {each['gate']}"].append([_rounded(each["difference"], scale)])
    digests = {name: digest(canonical(sorted(figures[name])))[:12] for name in sorted(figures)}
    return Numbers(metrics=metrics, digests=digests)


def moved(first: Numbers, summary: str, comparisons: Sequence[Mapping[str, Any]]) -> list[str]:
    """The policies whose numbers differ from the first run's. If none does, the gates that do."""
    now = numbers_of(summary, comparisons, first.metrics).digests
    names = [name for name, was in first.digests.items() if now.get(name) != was]
    return [name for name in names if not name.startswith("gate ")] or names


def _rounded(value: str | float | None, scale: float) -> str:
    if value is None or value == "":
        return ""
    return "0" if abs(float(value)) <= _NEGLIGIBLE * scale else f"{float(value):.{_DIGITS}g}"
