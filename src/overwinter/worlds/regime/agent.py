"""A policy, its episodes and the shared learner, acting together on a stream of tasks."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

import numpy as np

from overwinter.arrays import Floats
from overwinter.errors import OverwinterError
from overwinter.seeding import generator
from overwinter.signals.schemas import SCHEMA_DIMENSIONS
from overwinter.worlds.regime.episodes import EpisodeTable
from overwinter.worlds.regime.learner import Learner, Opinion
from overwinter.worlds.regime.policy import BanditPolicy, Feedback, Models, Recall, Situation
from overwinter.worlds.regime.rules import Tasks
from overwinter.worlds.regime.settings import Settings

_MODELS = get_args(Models)


class Choice(NamedTuple):
    situation: Situation
    query: Floats
    scores: Floats
    opinion: Opinion
    greedy: int


class Agent:
    def __init__(
        self, settings: Settings, policy: BanditPolicy, budget: int, steps: int, seed: int
    ) -> None:
        dimensions = settings.dimensions + SCHEMA_DIMENSIONS
        self.policy = policy
        self._table = EpisodeTable(budget, steps, dimensions)
        self.memory = policy.memory = self._table.episodes
        self._learner = Learner(settings, self._table, steps)
        policy.rng = generator(seed, "policy")
        policy.start()

    def choose(self, now: int, tasks: Tasks, row: int) -> Choice:
        regime = int(tasks.regime[row]) if self.policy.privilege == "truth" else None
        situation = Situation(now, tasks.embeddings[row], tasks.schemas[row], regime)
        query = tasks.queries[row]
        opinion = self._mix(self.policy.recall(situation), query)
        scores = self._learner.scores(opinion.influence)
        greedy = int((scores + tasks.tie_breaks[row]).argmax())
        return Choice(situation, query, scores, opinion, greedy)

    def learn(self, choice: Choice, action: int, success: bool, reward: float) -> None:
        memory = self.memory
        votes = choice.opinion.votes * (memory.actions == action)
        total = float(np.add.reduce(votes))
        agreement = abs(2 * float(votes.dot(memory.successes)) / total - 1) if total else 0.0
        feedback = Feedback(success, abs(reward - choice.scores.item(action)), agreement)
        self._table.add(choice.situation.now, choice.query[:-1], action, success, reward)
        self.policy.learn(choice.situation, feedback)
        if memory.excess:
            raise self._fault(
                f"ended step {choice.situation.now} with {memory.used} episodes, over its budget "
                f"of {memory.budget}. Drop episodes in `learn` while `self.memory.excess`"
            )

    def _mix(self, recalls: Sequence[Recall], query: Floats) -> Opinion:
        if not isinstance(recalls, Sequence) or not all(isinstance(r, Recall) for r in recalls):
            raise self._fault("must return a list of `Recall`s from `recall`")
        if len(recalls) == 1:
            return self._consult(recalls[0], query)
        influence, votes = np.zeros((2, len(self.memory)))
        total = sum(recall.share for recall in recalls)
        for recall in recalls:
            opinion = self._consult(recall, query)
            influence += opinion.influence * (recall.share / total)
            votes += opinion.votes * (recall.share / total)
        return Opinion(influence, votes)

    def _consult(self, recall: Recall, query: Floats) -> Opinion:
        weights, held = np.asarray(recall.weights, dtype=float), len(self.memory)
        if weights.shape != (held,):
            raise self._fault(f"recalled weights of shape {weights.shape} for {held} episodes")
        # `argmin` finds a NaN too, and is several times faster than `min`.
        in_range = not held or 0 <= weights[weights.argmin()] <= weights[weights.argmax()] < np.inf
        if not (in_range and 0 < recall.share < np.inf):
            raise self._fault("must recall finite weights of 0 or more, with a share above 0")
        if recall.models not in _MODELS:
            raise self._fault(f"must name its `models` as one of {', '.join(_MODELS)}")
        return self._learner.consult(weights, recall.models, query)

    def _fault(self, problem: str) -> OverwinterError:
        return OverwinterError(f"{type(self.policy).__name__} {problem}.")


class RegimeRecord:
    """Arrays with a row per step."""

    def __init__(self, steps: int) -> None:
        self.action, self.bank, self.stored, self.retrieved = np.zeros((4, steps), dtype=np.int64)
        self.success, self.alarm = np.zeros((2, steps), dtype=bool)
        self.detects = False
        # Of the weight behind the step's scores, the share from episodes of other regimes.
        self.foreign = np.zeros(steps)


def play(
    agent: Agent,
    tasks: Tasks,
    costs: Floats,
    steps: range,
    record: RegimeRecord,
    traces_weight: bool,
) -> None:
    """Run some steps, and fill in `record`. Its `foreign` is filled only with `traces_weight`."""
    policy, memory = agent.policy, agent.memory
    for now in steps:
        choice = agent.choose(now, tasks, now)
        explored = tasks.explored.item(now)
        action = choice.greedy if explored < 0 else explored
        success = tasks.luck.item(now) < tasks.chances.item(now, action)

        if traces_weight and (total := (weights := np.abs(choice.opinion.influence)).sum()):
            is_foreign = tasks.regime[memory.steps] != tasks.regime[now]
            record.foreign[now] = weights.dot(is_foreign) / total
        record.retrieved[now] = np.count_nonzero(choice.opinion.votes)
        record.action[now], record.success[now] = action, success
        record.bank[now], record.alarm[now] = policy.bank, bool(policy.alarm)
        record.detects |= policy.alarm is not None

        agent.learn(choice, action, success, success - costs.item(action))
        record.stored[now] = memory.used
