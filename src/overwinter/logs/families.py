"""Read a log of families, or any column of names, as numbers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np

from overwinter.arrays import frozen
from overwinter.logs.fields import identity, is_unset, labels_in, may_be_unset, tidy
from overwinter.logs.opening import parsed
from overwinter.logs.options import LogOptions, option
from overwinter.logs.table import LogError, Table
from overwinter.logs.tasks import Tasks
from overwinter.tables.families import FamilyLog

MOST_FAMILIES = 100_000


@lru_cache(MOST_FAMILIES)
def names_of(cell: str, separator: str | None) -> list[tuple[str, str]]:
    """The identity and the spelling of each name in a cell."""
    names = (name for name in labels_in(cell, separator) if identity(name) and not is_unset(name))
    return list({identity(name): tidy(name) for name in names}.items())


class FamilyColumn:
    def __init__(self, named_by: str) -> None:
        self._named_by = named_by
        self._spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)  # by identity

    def add(self, family: str, spelling: str) -> str:
        self._spellings[family][spelling] += 1
        if len(self._spellings) > MOST_FAMILIES:
            raise LogError(
                f"it has more than {MOST_FAMILIES:,} families, which is the limit. A family is "
                f"a kind of task that recurs: check {option(self._named_by)}."
            )
        return family

    def numbered(self, families: Iterable[str]) -> tuple[dict[str, int], tuple[str, ...]]:
        """Number the families by first appearance, and name each by its commonest spelling."""
        numbers = {family: number for number, family in enumerate(dict.fromkeys(families))}
        counts = (self._spellings[family] for family in numbers)
        return numbers, tuple(max(sorted(each), key=each.__getitem__) for each in counts)

    def notes(self) -> Iterator[str]:
        """One example of each doubt."""
        known = self._spellings
        for name in [name for each in known.values() for name in each if may_be_unset(name)][:1]:
            yield f"'{name}' is taken as a name. If it means not set, empty those cells."
        joined = [
            (name, separator)
            for name in known
            for separator in ",;|"
            if separator in name and all(part.strip() in known for part in name.split(separator))
        ]
        setting = option(self._named_by.replace("column", "separator"))
        for name, mark in joined[:1]:
            yield f"'{name:.60}' is taken as one name. If it is several, set {setting} to '{mark}'."
        for one, other, *_ in [each for each in known.values() if len(each) > 1][:1]:
            yield f"names such as '{one}' and '{other}' count as one family."


def read_log(path: Path, options: LogOptions) -> FamilyLog:
    return parsed(path, options, _families)


def _families(table: Table, options: LogOptions) -> FamilyLog:
    column, tasks = FamilyColumn(options.named_by), Tasks[str](table, options)
    for place, cell, time, _ in table.rows:
        names = names_of(cell, options.family_separator)
        if not names:
            tasks.remark("left out {rows} with no family {first}.", place)
        elif len(names) > 1 and options.several_families == "each":
            tasks.remark("made a task of each family in {rows} with several {first}.", place)
        elif len(names) > 1:
            fix = f"To make a task of each, set {option('several_families')} to each."
            tasks.remark("took only the first family of {rows} with several {first}. " + fix, place)
            names = names[:1]
        for name in names:
            tasks.add(column.add(*name), place, time)
    families, (day, has_times, start, notes) = tasks.in_order("a family")
    numbers, called = column.numbered(families)
    family = frozen(np.array([numbers[each] for each in families]))
    notes = [*table.notes, *column.notes(), *notes]
    return FamilyLog(family, day, called, has_times, start, notes=tuple(notes))
