"""Which policy and budget reach the target, on the whole log and in every check."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from overwinter.advice.hits import ALL, RETURNS, YARDSTICK, Hits
from overwinter.advice.record import Check, Option

LEAST_RETURNS = 20  # even if all of them are kept, a share of 83% is still likely enough
_LEAST_IN_A_CHECK = 10
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Judge:
    hits: Hits
    target: float
    unreported: Hits | None = None  # if reports stop. An option that it lacks is taken to pass.
    long_silence: int | None = None  # in rows
    minds_returns: bool = True

    @cached_property
    def decision(self) -> Option | None:
        return next(filter(self.accepts, self.hits.options), None)

    @cached_property
    def choice(self) -> Option:
        """The decision, or else the option whose weakest share is highest."""
        return self.decision or max(self.hits.options, key=self._weakest)

    def accepts(self, option: Option) -> bool:
        """On all tasks, with the whole interval. Returns are far fewer, so their mean must do."""
        mean, low, _ = self.hits.share(ALL, option)
        surely = mean if self.target == 1 else low  # no interval ends at 100%
        return min(surely, self._weakest(option)) >= self.target - _ROUNDING

    def checks(self, option: Option) -> list[Check]:
        """Each that it fails names the first option that passes."""
        checks = self._checks(option)
        for place, check in enumerate(checks):
            if check.holds is False:
                passing = (each for each in self.hits.options if self._checks(each)[place].holds)
                checks[place] = replace(check, instead=next(passing, None))
        return checks

    def _checks(self, option: Option) -> list[Check]:
        later = self._shares(self.hits.later, option)
        checks = [self._check("later", "On the last third of the log", later)]
        if self.long_silence:
            curves = map(self.hits.found_by_silence, (option, YARDSTICK))
            own, most = (found[silence >= self.long_silence].sum() for silence, found in curves)
            share = own / most if most >= _LEAST_IN_A_CHECK and self.minds_returns else math.nan
            words = f"After silences of about {self.long_silence:,} and more"
            checks.append(self._check("dormancy", words, {RETURNS: share}))
        if self.unreported:
            is_known = option in self.unreported.options
            shares = self._shares(self.unreported, option) if is_known else {ALL: math.nan}
            checks.append(self._check("no_feedback", "If the agent reports nothing", shares))
        return checks

    def _check(self, name: str, words: str, shares: dict[str, float]) -> Check:
        if any(share < self.target - _ROUNDING for share in shares.values()):
            return Check(name, words, shares, False)
        return Check(name, words, shares, None if any(map(math.isnan, shares.values())) else True)

    def _shares(self, hits: Hits, option: Option) -> dict[str, float]:
        counts = self.minds_returns and hits.found(RETURNS) >= _LEAST_IN_A_CHECK
        returns = hits.share(RETURNS, option).mean if counts else math.nan
        return {ALL: hits.share(ALL, option).mean, RETURNS: returns}

    def _weakest(self, option: Option) -> float:
        tried = [self._shares(self.hits, option), *(each.shares for each in self._checks(option))]
        shares = [share for each in tried for share in each.values() if not math.isnan(share)]
        return min(shares, default=0)
