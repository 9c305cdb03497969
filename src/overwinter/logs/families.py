"""Read a log of families, or any column of names, as numbers."""

from array import array
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np

from overwinter.arrays import Ints, frozen
from overwinter.logs.fields import identity, is_unset, labels_in, may_be_unset, tidy
from overwinter.logs.opening import parsed
from overwinter.logs.options import LogOptions, option
from overwinter.logs.table import LogError, Table, check_size, counted
from overwinter.logs.times import TimeColumn, timing_of
from overwinter.tables.families import FamilyLog

MOST_FAMILIES = 100_000
_NO_FAMILY = -1
_SEPARATORS = ",;|"


class FamilyColumn:
    def __init__(self, named_by: str = "family_column") -> None:
        self._named_by = named_by
        self._rows = array("i")  # the index of each row's spelling
        self._spellings: dict[str, int] = {}
        self._written: list[str] = []  # by spelling
        self._family_of: list[int] = []  # by spelling
        self._families: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self._rows)

    def add(self, text: str) -> bool:
        """Add a row's family. Returns False, and adds nothing, if the text names none."""
        spelling = self._spellings.get(text)
        if spelling is None:
            spelling = self._spellings[text] = self._new_spelling(text)
        if spelling == _NO_FAMILY:
            return False
        self._rows.append(spelling)
        return True

    def _new_spelling(self, text: str) -> int:
        name = identity(text)
        if not name or is_unset(text):
            return _NO_FAMILY
        self._written.append(text)
        self._family_of.append(self._families.setdefault(name, len(self._families)))
        if len(self._families) > MOST_FAMILIES:
            raise LogError(
                f"it has more than {MOST_FAMILIES:,} families, which is the limit. A family is "
                f"a kind of task that recurs: check {option(self._named_by)}."
            )
        return len(self._written) - 1

    def numbered(self, order: Ints) -> tuple[Ints, tuple[str, ...]]:
        """Return the family number of each row in `order`, and the families' names.

        Families are numbered by first appearance, and each is named by its commonest spelling.
        """
        spellings = np.asarray(self._rows)[order]
        family = np.array(self._family_of)[spellings]
        first = np.full(len(self._families), len(family))
        np.minimum.at(first, family, np.arange(len(family)))
        by_appearance = np.argsort(first)
        present = by_appearance[: np.count_nonzero(first < len(family))]

        counts: list[dict[str, int]] = [{} for _ in self._families]
        for text, of, rows in zip(
            self._written, self._family_of, np.bincount(self._rows), strict=True
        ):
            counts[of][tidy(text)] = counts[of].get(tidy(text), 0) + rows
        names = [max(sorted(each), key=each.__getitem__) for each in counts]
        return np.argsort(by_appearance)[family], tuple(names[each] for each in present)

    def notes(self) -> Iterator[str]:
        if doubtful := next(filter(may_be_unset, self._written), None):
            yield f"'{tidy(doubtful)}' is taken as a name. If it means not set, empty those cells."
        yield from self._joined_names()
        seen: dict[int, str] = {}
        for name, family in zip(map(tidy, self._written), self._family_of, strict=True):
            if seen.setdefault(family, name) != name:
                yield f"names such as '{seen[family]}' and '{name}' count as one family."
                return

    def _joined_names(self) -> Iterator[str]:
        for name in self._families:
            for separator in _SEPARATORS:
                parts = name.split(separator)
                if len(parts) > 1 and all(part.strip() in self._families for part in parts):
                    setting = option(self._named_by.replace("column", "separator"))
                    yield (
                        f"'{name:.60}' is taken as one name. If it is several, set {setting} to "
                        f"'{separator}'."
                    )
                    return


def read_log(path: Path, options: LogOptions) -> FamilyLog:
    return parsed(path, options, _families)


def _families(table: Table, options: LogOptions) -> FamilyLog:
    families, times = FamilyColumn(), TimeColumn(options.time_format)
    has_times = table.columns.time is not None
    rows: Counter[str] = Counter()
    first: dict[str, int] = {}  # the first row that has each kind of problem

    @lru_cache(100_000)
    def names_of(cell: str) -> list[str]:
        names = labels_in(cell, options.family_separator)
        by_identity = {identity(name): name for name in names if not is_unset(name)}
        return [name for key, name in by_identity.items() if key]

    for place, cell, time, _ in table.rows:
        names = names_of(cell)
        if len(names) != 1:
            rows[oddity := "several" if names else "none"] += 1
            first.setdefault(oddity, place)
            names = names[:1] if options.several_families == "first" else names
        for name in names:
            families.add(name)
            if has_times:
                times.add(time, place)
    check_size(len(families))
    if not families:
        raise LogError("no row has a family." if rows else "it has no rows below the header.")

    notes = [*table.notes, *families.notes()]
    for oddity, count in rows.items():
        notes.append(_note_on(oddity, count, f"(first at {table.noun} {first[oddity]})", options))
    timing = timing_of(table, options, times, len(families))
    family, called = families.numbered(timing.order)
    notes += timing.notes
    return FamilyLog(frozen(family), timing.day, called, has_times, timing.start, notes=(*notes,))


def _note_on(oddity: str, count: int, where: str, options: LogOptions) -> str:
    rows = counted(count, "row")
    if oddity == "none":
        return f"left out {rows} with no family {where}."
    if options.several_families == "each":
        return f"made a task of each family in {rows} with several {where}."
    return (
        f"took only the first family of {rows} with several {where}. To make a task of each, "
        f"set {option('several_families')} to each."
    )
