from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Annotated, Literal

import numpy as np
from annotated_types import Gt, Lt

from overwinter.arrays import Floats
from overwinter.bounds import Count, NonNegative, Positive, Probability, Share
from overwinter.signals.detector import ChangeDetector
from overwinter.signals.gaussians import Covariance, Moments, Prior
from overwinter.signals.router import NEW, BankChoice, Router
from overwinter.worlds.regime.banks import explains, invariants, log_odds, trim_fullest
from overwinter.worlds.regime.policy import BanditPolicy, Feedback, Models, Recall, Situation

Chance = Annotated[float, Gt(0), Lt(1)]

_FELT = 3  # the signal's last dimensions: success, prediction error and agreement
_FELT_MEANS = (0.5, 0.4, 0.6)
_SCHEMA_VARIANCE = 0.02
_LEAST_SHARE = 0.02  # a less likely bank is not worth a retrieval


@dataclass
class RegimeBank(BanditPolicy):
    """A bank of episodes per regime, opened and woken by a change detector.

    Its signal is the embedding, the schema, and three "felt" values: the last action's success, its
    prediction error, and how far the retrieved episodes agreed. The fullest bank gives up its
    oldest episode. Each bank's typical signal is charged to the budget, at about two episodes.

    Attributes:
        covariance, hazard, kappa, felt_variance: The detector's model, its prior chance of a
            change, and its prior on the signal.
        threshold, recent: An alarm sounds when runs of up to `recent` steps hold `threshold` of the
            detector's posterior.
        routing: After an alarm, choose a bank by the whole "signal", or by the latest "outcomes".
        confidence, min_steps, patience, novelty, firmness: How that choice is made: see `Router`.
        reactivation: Whether a sleeping bank can be chosen.
        mixing: Whether to mix the banks' scores by their posterior, until one is chosen.
        models: Score by the neighbours' vote ("episodic"), ridge models ("procedural") or "both".
        pool_weight: The weight, in every regime, of episodes that another bank confirms and none
            contradicts.
        merging, merge_distance, merge_accuracy: Two sleeping banks merge if their signals are this
            close, and each predicts this share of the other's outcomes.
    """

    covariance: Covariance = "independent"
    hazard: Chance = 0.01
    threshold: Chance = 0.9
    recent: Count = 30
    kappa: Positive = 12
    felt_variance: Positive = 0.15

    routing: Literal["signal", "outcomes"] = "signal"
    confidence: Share = 0.95
    min_steps: Count = 6
    patience: Count = 20
    novelty: Chance = 0.5
    firmness: Positive = 100

    reactivation: bool = True
    mixing: bool = True
    models: Models = "both"
    pool_weight: Probability = 0.2
    merging: bool = True
    merge_distance: NonNegative = 1.5
    merge_accuracy: Probability = 0.7

    def start(self) -> None:
        self._usual = Moments(_FELT)
        self._felt: Floats = np.array(_FELT_MEANS)
        self._pool = np.zeros(1)  # pool weights by step; the last stands for all later steps
        self._router: Router | None = None

    def recall(self, situation: Situation) -> Sequence[Recall]:
        router = self._route(situation)
        banks = self.memory.banks
        prior = self._pool.take(self.memory.steps, mode="clip")
        shares = router.weights if self.mixing else {router.active: 1.0}
        least = min(_LEAST_SHARE, max(shares.values()))
        if not router.settled:  # episodes since the alarm are of the present regime
            prior[banks == NEW] = 1
        return [
            Recall(np.maximum(banks == bank, prior), share, self.models)
            for bank, share in shares.items()
            if share >= least
        ]

    def learn(self, situation: Situation, feedback: Feedback) -> None:
        assert self._router
        self._felt = np.array(feedback, dtype=float)
        self._usual.add(self._felt)
        self.memory.assign(-1, self.bank if self._router.settled else NEW)
        trim_fullest(self.memory)

    def _route(self, situation: Situation) -> Router:
        if self._router is None:
            self._router, self._first_schema = self._new_router(situation), situation.schema
        router = self._router
        seen = [situation.embedding, situation.schema - self._first_schema]
        self.alarm, decision = router.update(np.concatenate([*seen, self._felt]))
        self._felt = self._usual.mean  # stands in if no feedback comes, as in a probe
        if self.alarm:
            self.memory.assign(self.memory.steps >= router.detector.changed_at, NEW)
        if decision:
            self._settle(router, decision)
        return router

    def _new_router(self, situation: Situation) -> Router:
        sizes = [len(situation.embedding), len(situation.schema), _FELT]
        variances = np.repeat([1 / sizes[0], _SCHEMA_VARIANCE, self.felt_variance], sizes)
        # The schema is constant and the felt values nearly binary, so they need a floor on their
        # variance.
        floor = variances * np.repeat([0, 1, 0.5], sizes)
        mean = np.append(np.zeros(sum(sizes) - _FELT), _FELT_MEANS)
        detector = ChangeDetector(
            sum(sizes),
            Prior(mean, self.kappa, alpha=10, beta=10 * variances, floor=floor),
            hazard=self.hazard,
            covariance=self.covariance,
            recent=self.recent,
            threshold=self.threshold,
        )
        self._typical_size = 2 * sum(sizes) + 1  # a mean and a spread per dimension, and a count
        return Router(
            detector,
            confidence=self.confidence,
            min_steps=self.min_steps,
            patience=self.patience,
            novelty=self.novelty,
            firmness=self.firmness,
            # Typical signals take at most a quarter of the budget.
            most_banks=max(
                1, self.memory.budget * self.memory.episode_size // 4 // self._typical_size
            ),
            evidence=self._evidence,
            matched=slice(-_FELT if self.routing == "outcomes" else None),
        )

    def _evidence(self, steps: int) -> dict[int, float]:
        router, memory = self._router, self.memory
        assert router
        evidence = dict.fromkeys(router.banks, 0.0)
        if self.routing == "outcomes":
            latest = memory.steps >= router.detector.steps - steps
            evidence = {bank: log_odds(memory, memory.banks == bank, latest) for bank in evidence}
        if not self.reactivation:
            evidence = dict.fromkeys(evidence, -np.inf) | {self.bank: evidence[self.bank]}
        return evidence

    def _settle(self, router: Router, decision: BankChoice) -> None:
        memory, self.bank = self.memory, decision.bank
        memory.assign(memory.banks == NEW, self.bank)
        for row in np.flatnonzero(memory.banks == decision.forgotten)[::-1]:
            memory.drop(row)
        while self.merging and (pair := self._twins(router)):
            router.merge(*pair)
            memory.assign(memory.banks == pair[1], pair[0])
        if self.pool_weight:
            self._pool = np.zeros(memory.steps.max(initial=0) + 2)
            self._pool[memory.steps[invariants(memory)]] = self.pool_weight
        # A lone bank is never chosen among others, and needs no typical signal.
        memory.charge(self._typical_size * len(router.banks) if len(router.banks) > 1 else 0)

    def _twins(self, router: Router) -> tuple[int, int] | None:
        """Two sleeping banks with like signals, each of which explains the other's episodes."""
        holds = partial(explains, self.memory, accuracy=self.merge_accuracy)
        for one, other in combinations(sorted(set(router.banks) - {self.bank}), 2):
            is_near = router.distance(one, other) <= self.merge_distance
            if is_near and holds(one, other) and holds(other, one):
                return one, other
        return None
