"""Numbers, metrics and grid coordinates, as a sentence gives them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

Row = Mapping[str, Any]

_ROUNDING_ERROR = 1e-9


def number(value: float | None) -> str:
    """Three decimals, fewer for large values, and more where three would show a false zero."""
    if value is None or math.isnan(value):
        return ""
    if _ROUNDING_ERROR < abs(value) < 0.0005:
        return f"{value:.2g}"
    decimals = 3 if abs(value) < 10 else 1 if abs(value) < 1000 else 0
    return f"{value:z,.{decimals}f}"


def side_by_side(one: float, other: float) -> str:
    """As in `8.8 against 14.0`, with the decimals of the larger."""
    larger = max(abs(one), abs(other))
    if larger < 10:
        return f"{number(one)} against {number(other)}"
    return "{1:z,.{0}f} against {2:z,.{0}f}".format(int(larger < 1000), one, other)


def is_known(value: float | None) -> bool:
    return value is not None and not math.isnan(value)


def counted(count: float, noun: str, plural: str = "") -> str:
    return f"{count:,.0f} {noun if round(count) == 1 else plural or noun + 's'}"


def over_seeds(counts: Iterable[int]) -> str:
    """As in `7 to 8 seeds`, from each mean's own count. A mean of no seeds is not shown."""
    shown = [count for count in counts if count] or [0]
    most = counted(max(shown), "seed")
    return most if min(shown) == max(shown) else f"{min(shown):,} to {most}"


def listed(names: list[str], most: int = 3) -> str:
    """As in `a, b and 4 more`."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def coordinate(axis: str, value: Any) -> str:
    if axis in ("schedule", "world"):
        return str(value)
    name = axis.rpartition(".")[2].replace("_", " ")
    return f"{name} {f'{value:g}' if isinstance(value, float) else value}"


def without_unit(label: str) -> str:
    return label.rpartition(" (")[0] if label.endswith(")") and " (" in label else label


def mid_sentence(label: str) -> str:
    """`Hits` loses its capital, and `LRU` keeps it."""
    return label if label[1:2].isupper() else label[:1].lower() + label[1:]


@dataclass(frozen=True)
class Measure:
    name: str
    label: str
    lower_is_better: bool = False

    @classmethod
    def of(cls, record: Row, name: str) -> "Measure":
        """From a verdict. One that has no labels calls each metric by its name."""
        about = record.get("metrics", {}).get(name, {})
        return cls(name, about.get("label", name), about.get("lower_is_better", False))

    @property
    def words(self) -> str:
        return mid_sentence(without_unit(self.label))

    @property
    def is_share(self) -> bool:
        return "(share" in self.label

    def amount(self, difference: float) -> str:
        """A difference of shares is in points."""
        if self.is_share:
            return f"{100 * difference:z.1f} points"
        return number(difference)

    def is_level(self, difference: float) -> bool:
        """Whether it is too small to show."""
        return self.amount(abs(difference)) == self.amount(0)

    def lead(self, difference: float) -> str:
        """As in `6.3 points above`, for the rival's name to follow."""
        if self.is_level(difference):
            return "level with"
        return f"{self.amount(abs(difference))} {'above' if difference > 0 else 'below'}"
