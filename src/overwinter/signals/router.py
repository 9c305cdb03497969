"""After each change in a stream of signals, decide whether the regime is new or is returning."""

import math
from collections import deque
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from overwinter.arrays import Floats
from overwinter.signals.detector import ChangeDetector
from overwinter.signals.gaussians import Moments

NEW = -1  # stands for "something new" among the banks' numbers

# Given a number of latest steps: each bank's log likelihood for them, less that of something new.
Evidence = Callable[[int], Mapping[int, float]]

_SHORTLIST = 2


class BankChoice(NamedTuple):
    bank: int
    since: int  # the first step, from 0, that belongs to it
    is_new: bool
    forgotten: int | None  # the bank that made room for it


class Route(NamedTuple):
    alarm: bool
    decision: BankChoice | None  # only at the step that settles an alarm


class Router:
    """Banks are numbers, from 0 and never reused, each with the typical signal of its regime.

    After an alarm, the signals since the change give a posterior over the banks and `NEW`, in
    `weights`. A bank is woken or created when it reaches `confidence` on at least `min_steps`
    signals, or leads after `patience` steps. A return is never quite like the last visit, so a
    typical signal counts for at most `firmness` signals. Beyond `most_banks`, the bank that has
    slept longest is forgotten. `evidence` adds what the caller knows, such as how well each
    bank's contents explain the latest outcomes. Only the `matched` dimensions identify a regime.
    """

    def __init__(
        self,
        detector: ChangeDetector,
        *,
        confidence: float = 0.95,
        min_steps: int = 2,
        patience: int = 20,
        novelty: float = 0.2,  # the prior chance that a change leads somewhere new
        firmness: float = 30,
        most_banks: int = 64,
        evidence: Evidence | None = None,
        matched: slice = slice(None),
    ) -> None:
        if not (0 < novelty < 1 and firmness > 0 and most_banks >= 1):
            raise ValueError("`novelty` must lie between 0 and 1, and the limits above 0")
        self.detector = detector
        self.active = 0  # the bank last decided on
        self.settled = True
        self.weights: dict[int, float] = {0: 1.0}
        self._confidence, self._min_steps, self._patience = confidence, min_steps, patience
        self._novelty, self._firmness, self._most_banks = novelty, firmness, most_banks
        self._evidence, self._matched = evidence, matched
        self._typical = {0: Moments(detector.dimensions)}  # the longest asleep comes first
        self._created = 1
        # A signal waits here until it is too old for an alarm to assign it to the next regime.
        self._waiting: deque[Floats] = deque()
        self._since = self._deadline = 0

    @property
    def banks(self) -> list[int]:
        return list(self._typical)

    def update(self, signal: Floats) -> Route:
        alarm = self.detector.update(signal)
        self._waiting.append(np.array(signal, dtype=float))
        if alarm:
            self._release(keep=self.detector.steps - self.detector.changed_at)
            if self.settled:
                self._since = self.detector.changed_at
                self._deadline = self.detector.steps + self._patience
                self.settled = False
        if self.settled:
            self._release(keep=self.detector.recent)
            return Route(False, None)
        self.weights = self._posterior()
        best = max(self.weights, key=self.weights.__getitem__)
        is_clear = self.weights[best] >= self._confidence and len(self._waiting) >= self._min_steps
        if is_clear or self.detector.steps >= self._deadline:
            return Route(alarm, self._wake(best))
        return Route(alarm, None)

    def conclude(self) -> BankChoice | None:
        """Settle an open alarm on the leading bank, as at the end of a stream."""
        if self.settled:
            return None
        return self._wake(max(self.weights, key=self.weights.__getitem__))

    def distance(self, first: int, second: int) -> float:
        """The largest gap between two banks' typical signals in any dimension, in deviations."""
        one, other = (self.detector.prior.after(self._typical[bank]) for bank in (first, second))
        variances = (one.beta / one.alpha + other.beta / other.alpha) / 2
        gaps = np.abs(one.mean - other.mean) / np.sqrt(variances)
        return float(gaps[self._matched].max())

    def merge(self, kept: int, absorbed: int) -> None:
        if not self.settled or absorbed in (kept, self.active):
            raise ValueError("only a sleeping bank can be absorbed, and only with no alarm open")
        self._typical[kept].absorb(self._typical.pop(absorbed))

    def _release(self, keep: int) -> None:
        """Add the older waiting signals to the active bank, or drop them while an alarm is open."""
        while len(self._waiting) > keep:
            signal = self._waiting.popleft()
            if self.settled:
                self._typical[self.active].add(signal)

    def _posterior(self) -> dict[int, float]:
        prior, latest = self.detector.prior, Moments(self.detector.dimensions)
        for signal in self._waiting:
            latest.add(signal)
        further = self._evidence(latest.count) if self._evidence else {}
        log_prior = math.log((1 - self._novelty) / len(self._typical))
        scores = {NEW: math.log(self._novelty) + prior.log_evidence(latest, self._matched)}
        for bank, typical in self._candidates(latest).items():
            fit = prior.after(typical).loosened(self._firmness).log_evidence(latest, self._matched)
            scores[bank] = log_prior + fit + further.get(bank, 0.0)
        top = max(scores.values())
        total = sum(math.exp(score - top) for score in scores.values())
        return {bank: math.exp(score - top) / total for bank, score in scores.items()}

    def _candidates(self, latest: Moments) -> Mapping[int, Moments]:
        """The banks to weigh, each with its typical signal."""
        return self._typical

    def _wake(self, bank: int) -> BankChoice:
        is_new, forgotten = bank == NEW, None
        if is_new:
            bank, self._created = self._created, self._created + 1
            self._typical[bank] = Moments(self.detector.dimensions)
        else:
            self._typical[bank] = self._typical.pop(bank)
        if len(self._typical) > self._most_banks:
            forgotten = next(iter(self._typical))
            del self._typical[forgotten]
        self.active, self.weights, self.settled = bank, {bank: 1.0}, True
        return BankChoice(bank, self._since, is_new, forgotten)


class ShortlistRouter(Router):
    """Weighs only the banks whose typical signal lies nearest, and gives the others no weight.

    Weighing a bank costs more than a step of the detector. Between embeddings, whose dimensions
    share one scale, the far banks would get next to nothing anyway.
    """

    def _candidates(self, latest: Moments) -> Mapping[int, Moments]:
        typical = super()._candidates(latest)
        banks = list(typical)
        gaps = np.concatenate([each.mean for each in typical.values()]).reshape(len(banks), -1)
        gaps -= latest.mean
        nearest = np.einsum("ij,ij->i", gaps, gaps).argsort(kind="stable")[:_SHORTLIST]
        return {banks[place]: typical[banks[place]] for place in nearest.tolist()}
