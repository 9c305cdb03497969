from collections import Counter
from dataclasses import dataclass

from overwinter.bounds import Count
from overwinter.worlds.crafter.observation import Observation
from overwinter.worlds.crafter.policy import Adviser

_REPEATS, _AMONG = 4, 6


@dataclass
class Gated(Adviser):
    """Reminds when the agent loops or stalls, and then keeps silent for a while.

    A loop is one action 4 times in 6 steps, with no unlock.
    """

    stall: Count = 20  # steps with no unlock
    cooldown: Count = 12  # the fewest steps from one reminder to the next

    def start(self) -> None:
        self._silent_until = 0

    def advise(self, seen: Observation) -> str:
        if seen.step < self._silent_until or not (self._is_looping() or self._has_stalled(seen)):
            return ""
        self._silent_until = seen.step + self.cooldown
        return self.bank.reminder()

    def _is_looping(self) -> bool:
        recent = self.bank.history[-_AMONG:]
        most = max(Counter(each.action for each in recent).values())
        return most >= _REPEATS and not any(each.unlocked for each in recent)

    def _has_stalled(self, seen: Observation) -> bool:
        return seen.step - self.bank.last_unlock >= self.stall and bool(self.bank.open_goals())
