from dataclasses import dataclass

import numpy as np

from overwinter.bounds import Count
from overwinter.streams.stream import Schedule, Stream, check_length, numbered

_YEAR = 365
_PERIODS = (30, 91, _YEAR)


@dataclass(frozen=True)
class Calendar(Schedule):
    """Daily work, with monthly, quarterly and yearly families: a quarter of the families each.

    Every day has `daily_tasks` tasks from the daily families. Each other family has one visit a
    period, on a day of its own.
    """

    years: Count = 3
    daily_tasks: Count = 4
    visit: Count = 10

    def stream(self, families: int, rng: np.random.Generator) -> Stream:
        if families < 4:
            raise ValueError("`calendar` needs at least 4 families")
        days = self.years * _YEAR
        daily, *periodic = np.array_split(np.arange(families), 1 + len(_PERIODS))
        periods = {
            member: period
            for members, period in zip(periodic, _PERIODS, strict=True)
            for member in members
        }
        check_length(days * (self.daily_tasks + sum(self.visit / p for p in periods.values())))

        day = [np.repeat(np.arange(days), self.daily_tasks)]
        family = [rng.choice(daily, len(day[0]))]
        for member, period in periods.items():
            day.append(np.repeat(np.arange(rng.integers(period), days, period), self.visit))
            family.append(np.full(len(day[-1]), member))
        all_days = np.concatenate(day)
        order = np.argsort(all_days, kind="stable")
        return Stream(
            np.concatenate(family)[order], all_days[order].astype(float), numbered(families)
        )
