import math
from collections import OrderedDict
from dataclasses import dataclass
from typing import Literal

from overwinter.bounds import NonNegative, Positive, Probability
from overwinter.memory.entry import Entry, answer_or_key, checksum
from overwinter.memory.policy import Outcome, Task
from overwinter.memory.scored import ScoredPolicy

_MULTIPLES = (1 / 15, 1, 7)  # of `half_life`
_SPARED = 0.125  # the share of the budget up to which a new note is always let in
_REMEMBERED = 10  # counts, for each note held


@dataclass
class DecayedCounts(ScoredPolicy):
    """Evicts the lowest sum of three counts of use, which fade at three rates and outlive eviction.

    A use is being written or having helped. Where nobody says what helped, it is being shown.
    """

    half_life: Positive = 300  # in tasks, of the middle count
    fast: NonNegative = 1.5  # the weight of the count that halves 15 times as fast
    slow: NonNegative = 0.3  # the weight of the count that halves 7 times as slowly
    writing: Probability = 1  # what being written first counts for
    size_power: NonNegative = 1  # the score is divided by this power of the tokens
    shown: Literal["first", "all"] = "first"

    def start(self) -> None:
        self._counts: OrderedDict[int, tuple[int, list[float]]] = OrderedDict()  # with their time

    def score(self, entry: Entry, now: int) -> float:
        if entry.written_at == now and entry.tokens <= _SPARED * self.memory.budget:
            return math.inf
        fast, middle, slow = self._faded(_identity(entry), now)
        total = self.fast * fast + middle + self.slow * slow
        return total / math.pow(entry.tokens, self.size_power)

    def learn(self, task: Task, outcome: Outcome) -> None:
        shown = outcome.context[:1] if self.shown == "first" else outcome.context
        for entry in (*(shown if outcome.helped is None else outcome.helped), *outcome.offers):
            identity = _identity(entry)
            use = 1 if identity in self._counts else self.writing
            self._counts[identity] = task.now, [n + use for n in self._faded(identity, task.now)]
            self._counts.move_to_end(identity)
        super().learn(task, outcome)
        if len(self._counts) > 2 * _REMEMBERED * len(self.store):
            latest = list(self._counts)[-_REMEMBERED * len(self.store) :]
            kept = {*latest, *map(_identity, self.store)}
            self._counts = OrderedDict(each for each in self._counts.items() if each[0] in kept)

    def on_removed(self, entry: Entry) -> None:
        self._counts.pop(_identity(entry), None)

    def _faded(self, identity: int, now: int) -> list[float]:
        time, counts = self._counts.get(identity, (now, [0.0] * 3))
        halvings = (time - now) / self.half_life
        return [n * 2 ** (halvings / each) for n, each in zip(counts, _MULTIPLES, strict=True)]


def _identity(entry: Entry) -> int:
    return checksum(answer_or_key(entry))
