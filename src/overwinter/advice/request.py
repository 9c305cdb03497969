"""What the user asks of `advise`, beside the log."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from overwinter.advice.candidates import Candidates
from overwinter.advice.studies import Run, Studies


@dataclass(frozen=True)
class Request:
    target: float
    candidates: Candidates
    budgets: Sequence[int]  # empty if they are to follow from the log
    run: Run
    say: Callable[[str], None]  # is given the report a part at a time, as each is known

    @property
    def studies(self) -> Studies:
        return Studies(self.candidates, self.run)

    @property
    def goal(self) -> str:
        return f"{100 * self.target:g}%"
