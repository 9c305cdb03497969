from dataclasses import dataclass
from typing import Literal

from overwinter.bounds import NonNegative, Positive, Probability, Share
from overwinter.memory.entry import Entry
from overwinter.memory.policies.structural_decay.ledger import AgeLedger
from overwinter.memory.policy import Outcome, Policy, Task
from overwinter.signals.clocks import Clock, Moment, StepClock, StructuralClock


@dataclass
class StructuralDecay(Policy):
    """Evicts by similarity to the context and by age, where time passes as the context moves.

    The score is that of RuVector's structural time (ADR-340):

        similarity * cos(entry, context) + (1 - similarity) * exp(-age / lifetime)

    The published lifetime is a share of the clock's final total, which an online policy cannot
    know. Here it is fixed, with one for each kind, and tuning drove the two far apart. In `cycle`,
    two queries of one family lie about 0.9 apart.

    A gate above the jitter stops the clock within a visit, so that visit's episodes stay fresh and
    push idle skills out. With `smoothing: 0.3`, success after a return falls from 0.96 to 0.68 (on
    `shuffled` with seeds 1000 to 1003).
    """

    clock: Literal["structural", "wall"] = "structural"
    smoothing: Share = 1  # the latest query's weight in the context
    gate: NonNegative = 0.3  # a smaller move of the context is jitter
    similarity: Probability = 0.5  # its weight in the score; freshness has the rest
    skill_lifetime: Positive = 100_000  # the clock's time in which freshness falls to 1/e
    episode_lifetime: Positive = 0.1
    renewal: bool = False  # on: age counts from the last use, and not from the write

    requires = ("kinds",)

    def make_clock(self) -> Clock:
        """Override this to use your own clock. Its moments have 0 for entropy and coherence."""
        return StepClock() if self.clock == "wall" else StructuralClock(gate=self.gate)

    def start(self) -> None:
        self._clock = self.make_clock()
        self._time = 0.0
        self._moment: Moment | None = None
        self._ledger = AgeLedger()
        self._lifetimes = {"skill": self.skill_lifetime, "episode": self.episode_lifetime}

    def learn(self, task: Task, outcome: Outcome) -> None:
        moment = self._advance(task)
        if self.renewal:
            self._ledger.renew(outcome.context, self._time)
        for entry in outcome.offers:
            self.store.add(entry)
            self._ledger.write(entry, self._time, self._lifetimes[entry.kind])
        if not self.memory.excess:
            return
        context = moment.context
        length = float(context.dot(context)) ** 0.5 or 1.0
        scores = self._ledger.vectors.dot(context)
        scores *= self.similarity / length  # after the product, which is exact for texts
        scores += (1 - self.similarity) * self._ledger.freshness(self._time)
        while self.memory.excess:
            row = int(scores.argmin())
            self.memory.drop(self._ledger.pop(row))
            scores[row] = scores[-1]
            scores = scores[:-1]

    def on_removed(self, entry: Entry) -> None:
        self._ledger.remove(entry)

    def _advance(self, task: Task) -> Moment:
        """Update the context, which is a running mean of the queries, and advance the clock."""
        before, context = self._moment, task.query
        if before is not None and self.smoothing < 1:
            context = before.context + self.smoothing * (context - before.context)
        self._moment = Moment(context)
        if before is not None:
            self._time += self._clock.tick(before, self._moment)
        return self._moment
