"""Whether a decision holds late in the log, and under what the user left unsaid."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from overwinter.advice.options import Option
from overwinter.advice.plain import paragraph, percent, table
from overwinter.advice.returns import LEAST_LATER, LEAST_RETURNS
from overwinter.advice.setup import Setup
from overwinter.advice.studies import Grid, Studies, Tables
from overwinter.report.quantities import counted

_LARGER = (1, 2, 4)  # times the budget, where a decision falls short


class Results(Protocol):
    def shares(self, option: Option) -> dict[str, float]:
        """The figures that must each reach the target. NaN where there is nothing to measure."""

    def options(self) -> list[Option]:
        """The smallest budget first, and within one the best policy."""


@dataclass(frozen=True)
class Assumption:
    """One thing changed, of those that the user did not set."""

    name: str
    words: str
    setup: Setup
    growth: float = 1  # of the budget, where the change makes more to remember
    parameters: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by policy


@dataclass(frozen=True)
class Check:
    name: str
    words: str
    shares: dict[str, float]
    holds: bool | None  # None if there are too few returns to tell
    instead: Option | None = None  # what does reach the target, if that is known


@dataclass(frozen=True)
class Checker:
    option: Option
    target: float

    def later(self, results: Results, returns: int) -> Check:
        """`results` are of the later part alone, with memory as the earlier part left it."""
        words = f"On the last third of the log ({counted(returns, 'return')})"
        if returns < LEAST_LATER:
            return Check("later", words, {}, None)
        return self._with_remedy(self._check("later", words, results, self.option), results)

    def assumptions(
        self,
        assumptions: Sequence[Assumption],
        studies: Studies,
        grid: Grid,
        judge: Callable[[Assumption, Tables], Results],
        always: Callable[[Assumption], list[str]] = lambda _: [],
    ) -> list[Check]:
        """`grid` has the seeds, and the policies and budgets to try where the decision falls
        short. `always` gives the policies that `judge` needs beside those."""

        def run(chosen: Sequence[Assumption], tried: Grid) -> dict[str, Results]:
            tables = studies.aside(
                {
                    each.name: Grid(
                        each.setup,
                        [*tried.policies, *always(each)],
                        sorted({round(budget * each.growth) for budget in tried.budgets}),
                        tried.seeds,
                        parameters=each.parameters,
                    )
                    for each in chosen
                }
            )
            return {each.name: judge(each, tables[each.name]) for each in chosen}

        policy, budget = self.option
        usable = [each for each in assumptions if each.setup.returns.count >= LEAST_RETURNS]
        first = run(usable, replace(grid, policies=[policy], budgets=[budget]))
        checks = {each.name: Check(each.name, each.words, {}, None) for each in assumptions}
        for each in usable:
            option = Option(policy, round(budget * each.growth))
            checks[each.name] = self._check(each.name, each.words, first[each.name], option)
        failing = [each for each in usable if checks[each.name].holds is False]
        for name, results in run(failing if grid.policies else [], grid).items():
            checks[name] = self._with_remedy(checks[name], results)
        return list(checks.values())

    def larger_budgets(self, given: Sequence[int]) -> list[int]:
        budget = self.option.budget
        return [b for b in sorted(given) if b >= budget] or [budget * times for times in _LARGER]

    def _check(self, name: str, words: str, results: Results, option: Option) -> Check:
        shares = results.shares(option)
        return Check(name, words, shares, self._reach(shares))

    def _with_remedy(self, check: Check, results: Results) -> Check:
        if check.holds is not False:
            return check
        reaching = (each for each in results.options() if self._reach(results.shares(each)))
        return replace(check, instead=next(reaching, None))

    def _reach(self, shares: Mapping[str, float]) -> bool | None:
        if any(share < self.target - 1e-9 for share in shares.values()):
            return False
        return None if any(map(math.isnan, shares.values())) else True


def tell_checks(checks: Sequence[Check], headings: Mapping[str, str], key: str = "") -> str:
    """`headings` name the shares."""
    rows = [
        [check.words, *(percent(check.shares.get(name, math.nan), math.inf) for name in headings)]
        for check in checks
    ]
    lines = table(["Does the decision hold?", *headings.values()], rows).splitlines()
    answers = [f"{line}  {_answer(check)}" for line, check in zip(lines[1:], checks, strict=True)]
    legend = [f"  {key}"] if key else []
    return "\n".join([lines[0], *answers, *legend, paragraph(summary(checks))])


def summary(checks: Sequence[Check]) -> str:
    told = [check for check in checks if check.holds is not None]
    failing = [check for check in told if not check.holds]
    if not told:
        return "The log has too few returns to check the decision."
    untold = f" For {left}, the returns are too few." if (left := len(checks) - len(told)) else ""
    if not failing:
        return f"It holds in {len(told)} of {counted(len(checks), 'check')}.{untold}"
    where = "; ".join(check.words[0].lower() + check.words[1:] for check in failing)
    return f"It falls short in {len(failing)} of {counted(len(checks), 'check')}: {where}.{untold}"


def _answer(check: Check) -> str:
    if check.holds is None:
        return "too few returns to tell"
    if check.holds:
        return "yes"
    return f"no: take {check.instead}" if check.instead else "no"
