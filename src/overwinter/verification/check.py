"""The result of one check, and how two sets of figures are compared."""

import io
import math
from collections.abc import Iterator, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import pandas as pd

from overwinter.analysis.summary import as_csv
from overwinter.measures import is_measured_time

_TOLERANCE = 1e-7  # relative; stored figures have ten digits, and machines differ in the last bits
_SHOWN = 3

Means = dict[str, dict[Any, Any]]  # by the coordinates and the metric of their row


class Check(NamedTuple):
    name: str
    agrees: bool | None  # None if it could not be made
    detail: str

    @classmethod
    def of(cls, name: str, faults: Sequence[str], if_none: str) -> "Check":
        more = [f"and {len(faults) - _SHOWN:,} more"] if len(faults) > _SHOWN else []
        return cls(name, not faults, "\n".join([*faults[:_SHOWN], *more]) or if_none)


def differences(stored: Any, now: Any, place: str) -> Iterator[str]:
    """What was stored must be there now. What has been added since does not count."""
    if isinstance(stored, Mapping) and isinstance(now, Mapping):
        for key in (key for key in stored if not is_measured_time(str(key))):
            yield from differences(stored[key], now.get(key), f"{place}, {key}")
    elif isinstance(stored, list) and isinstance(now, list):
        if len(stored) != len(now):
            yield f"{place}: {len(stored):,} items are stored, and there are {len(now):,} now"
            return
        for number, pair in enumerate(zip(stored, now, strict=True), start=1):
            yield from differences(*pair, f"{place} {number}")
    elif not _same(stored, now):
        yield f"{place}: {stored!r:.100} is stored, and it is {now!r:.100} now"


def _same(one: Any, other: Any) -> bool:
    one, other = (None if each != each else each for each in (one, other))
    if isinstance(one, Real) and isinstance(other, Real):
        return math.isclose(one, other, rel_tol=_TOLERANCE, abs_tol=1e-12)
    return bool(one == other)


def by_row(summary: str) -> Means:
    """From the text of summary.csv."""
    table = pd.read_csv(io.StringIO(summary), dtype=str, keep_default_na=False)
    keys = list(table.columns[: list(table).index("metric") + 1])
    figures = table.drop(columns=[*keys, "privilege"]).replace("", "nan").astype(float)
    figures["metric"] = table["metric"]
    return dict(zip(table[keys].agg(" ".join, axis=1), figures.to_dict("records"), strict=True))


def compared_means(verdict: Mapping[str, Any]) -> Means:
    """Those that a verdict's comparisons hold: of each policy, and of a rival that is a policy."""
    columns, rows = [*verdict["grid"], "metric", "mean", "privilege"], []
    for row in verdict["comparisons"]:
        if row["mean"] is not None and ", less the same at " not in row["claim"]:
            rows.append(row)
            if row["versus"] in verdict["grid"]["policy"]:
                rows.append(row | {"policy": row["versus"], "mean": row["versus_mean"]})
    return by_row(as_csv(pd.DataFrame(rows, columns=columns), "%.10g")) if rows else {}
