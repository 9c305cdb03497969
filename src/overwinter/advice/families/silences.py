"""A log's silences, in words. All of this is real: nothing here is simulated."""

from dataclasses import dataclass

import numpy as np

from overwinter.advice.families.found import FoundSetup
from overwinter.advice.families.setup import FamilySetup
from overwinter.advice.plain import paragraph, shortened, table
from overwinter.arrays import Floats, Ints
from overwinter.report.quantities import counted
from overwinter.streams.silence import silent_days
from overwinter.streams.stream import name_day
from overwinter.tables.families import FamilyLog

_FAMILIES_SHOWN = 5


@dataclass(frozen=True, eq=False)
class Silences:
    """A row for each return."""

    family: Ints
    tasks: Ints  # of other families, since this one's last
    days: Floats


def tell_silences(setup: FamilySetup) -> str:
    reading, found = setup.reading, setup.returns
    stream, count = reading.stream, found.count
    size = f"{counted(len(stream), 'task')} of {counted(len(stream.names), 'family', 'families')}"
    if reading.start is not None:
        size += f", from {name_day(0, reading.start)} to {name_day(stream.day[-1], reading.start)}"
    once = np.count_nonzero(np.bincount(stream.family) == 1)
    opening = f"The log has {size}.", f"Of those families, {once:,} came only once." * bool(once)
    if not count:
        return paragraph(*opening)
    columns = stream.family, found.silence, silent_days(found.silence, stream.day)
    returns = Silences(*(column[found.mask] for column in columns))  # type: ignore[arg-type]
    longest = int(returns.tasks.argmax())
    days = f" ({_duration(returns.days[longest])})" * reading.has_times
    summary = paragraph(
        *opening,
        f"A family came back after more than {found.threshold} of silence "
        f"{counted(count, 'time')}. These returns are {count / len(stream):.1%} of "
        f"all tasks, and fall on {counted(len(set(returns.family)), 'family', 'families')}.",
        f"The longest silence was {counted(returns.tasks[longest], 'task')}{days}.",
    )
    shortest = 0 if isinstance(found.dormancy, str) else found.dormancy + 1
    return "\n\n".join(
        [summary, _by_length(returns, shortest, reading), _by_family(returns, reading)]
    )


def why_none_returns(setup: FamilySetup) -> str:
    """Empty if a shorter dormancy could give some returns."""
    silence = setup.returns.silence
    if (silence < 0).all():
        column = "--text-column" if isinstance(setup, FoundSetup) else "--family-column"
        return f"No family ever came back, so no skill is needed twice. Check {column}."
    if (silence <= 0).all() and not setup.returns.count:
        return "No family fell silent and came back, so there are no dormant skills to keep."
    return ""


def _by_length(returns: Silences, shortest: int, reading: FamilyLog) -> str:
    edges = [edge for power in range(8) for edge in (10**power, 3 * 10**power) if edge >= shortest]
    band = np.searchsorted(edges, returns.tasks)
    rows = [
        [
            f"{edges[each - 1] + 1 if each else shortest:,} to {edges[each]:,}",
            f"{np.count_nonzero(band == each):,}",
            f"{len(set(returns.family[band == each])):,}",
            _duration(float(np.median(returns.days[band == each]))),
        ]
        for each in np.unique(band)
    ]
    return _table(["Silence (tasks)", "Returns", "Families", "Median length"], rows, reading)


def _by_family(returns: Silences, reading: FamilyLog) -> str:
    counts = np.bincount(returns.family)
    rows = [
        [
            shortened(reading.stream.names[family]),
            f"{counts[family]:,}",
            f"{np.median(returns.tasks[returns.family == family]):,.0f} tasks",
            _duration(float(np.median(returns.days[returns.family == family]))),
        ]
        for family in np.argsort(-counts, kind="stable")[:_FAMILIES_SHOWN]
        if counts[family]
    ]
    return _table(["Back most often", "Returns", "Median silence", "Median length"], rows, reading)


def _table(header: list[str], rows: list[list[str]], reading: FamilyLog) -> str:
    """The last column is a time, which is real only if the log has times."""
    columns = slice(None if reading.has_times else -1)
    return table(header[columns], [row[columns] for row in rows])


def _duration(days: float) -> str:
    for unit, a_day in (("day", 1), ("hour", 24), ("minute", 1440)):
        if days * a_day >= 2:
            return counted(days * a_day, unit)
    return counted(days * 86_400, "second")
