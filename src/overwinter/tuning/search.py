"""The search itself: rounds of trials, with as many for each policy."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean

from overwinter.errors import OverwinterError
from overwinter.files import canonical
from overwinter.plugins.component import Component
from overwinter.study.tuning import Direction
from overwinter.tuning.arms import Arm, Setting
from overwinter.tuning.sampling import every_setting, propose

# Given an `Arm.parameter` and candidates for it, gives each one's value in each cell, or the reason
# why a cell failed.
Measure = Callable[[str, dict[str, Component]], dict[str, list[float] | str]]

_MOST_ROUNDS = 4  # each starts the workflow, and on a cluster waits in the queue
_LEAST_ROUND = 8  # trials


@dataclass(frozen=True)
class Trial:
    setting: Setting
    score: float | None
    failure: str = ""


@dataclass
class Search:
    """The search for one policy."""

    arm: Arm
    direction: Direction
    allowed: int
    trials: list[Trial] = field(default_factory=list)
    _scored_cells: list[int] = field(default_factory=list)

    @property
    def best(self) -> Trial | None:
        """The best trial. The earliest wins a tie, so the defaults stay unless they are beaten."""
        scored = [trial for trial in self.trials if trial.score is not None]
        return min(scored, key=lambda trial: self._loss(trial) or 0, default=None)

    def ask(self, count: int) -> list[Setting]:
        defaults, space = self.arm.defaults, self.arm.space
        first = [] if self.trials else [defaults]
        listed = every_setting(space, self.allowed) or []
        others = [each for each in listed if canonical(each) != canonical(defaults)]
        if listed and len(others) < self.allowed:
            return first + others if first else []
        history = [(trial.setting, self._loss(trial)) for trial in self.trials]
        history += [(setting, None) for setting in first]
        return first + propose(space, history, min(count - len(first), self.allowed - len(history)))

    def tell(self, setting: Setting, outcome: list[float] | str) -> None:
        if isinstance(outcome, str):
            self.trials.append(Trial(setting, None, outcome))
            return
        # All are scored on the same cells, or a setting could win by leaving hard ones undefined.
        defined = [cell for cell, value in enumerate(outcome) if not math.isnan(value)]
        self._scored_cells = self._scored_cells or defined
        if defined and set(defined) >= set(self._scored_cells):
            self.trials.append(Trial(setting, fmean(outcome[cell] for cell in self._scored_cells)))
        else:
            self.trials.append(Trial(setting, None, "the metric is undefined in its cells."))

    def _loss(self, trial: Trial) -> float | None:
        if trial.score is None:
            return None
        return trial.score if self.direction == "minimize" else -trial.score


def run_searches(searches: Sequence[Search], measure: Measure, say: Callable[[str], None]) -> None:
    allowed = max(search.allowed for search in searches)
    size = max(_LEAST_ROUND, math.ceil(allowed / _MOST_ROUNDS))
    for number in range(1, math.ceil(allowed / size) + 1):
        asked = [(search, setting) for search in searches for setting in search.ask(size)]
        if asked:
            say(f"Round {number}: {len(asked):,} trials.")
        for parameter in dict.fromkeys(search.arm.parameter for search, _ in asked):
            alike = [each for each in asked if each[0].arm.parameter == parameter]
            _run_round(alike, partial(measure, parameter))


def _run_round(
    asked: Sequence[tuple[Search, Setting]],
    measure: Callable[[dict[str, Component]], dict[str, list[float] | str]],
) -> None:
    outcomes: dict[int, list[float] | str] = {}
    policies: dict[int, dict[str, Component]] = {}
    for trial, (search, setting) in enumerate(asked):
        try:
            components = search.arm.components(setting)
            policies[trial] = {f"trial {trial}.{n}": each for n, each in enumerate(components)}
        except OverwinterError as error:
            outcomes[trial] = str(error)
    together = {name: each for named in policies.values() for name, each in named.items()}
    measured = measure(together) if together else {}
    for trial, named in policies.items():
        parts = [measured[name] for name in named]
        values = [value for part in parts if isinstance(part, list) for value in part]
        outcomes[trial] = next((part for part in parts if isinstance(part, str)), values)
    for trial, (search, setting) in enumerate(asked):
        search.tell(setting, outcomes[trial])
