"""The regimes' rules, and the tasks that are drawn under them, whatever the policy.

Each kind of task has a goal, and each action has a result. The right action is the one whose result
is the goal. A new API changes the goals, and a new schema or a hidden transition changes the
results.
"""

from dataclasses import dataclass

import numpy as np

from overwinter.arrays import Floats, Ints, frozen, unit
from overwinter.seeding import generator
from overwinter.signals.schemas import schema_fingerprint
from overwinter.worlds.regime.settings import Settings


@dataclass(frozen=True, eq=False)
class Tasks:
    """Arrays with a row per step."""

    regime: Ints
    embeddings: Floats
    schemas: Floats
    queries: Floats  # what the learner sees: the embedding, the scaled schema, and 1
    chances: Floats  # of success, with a column per action
    luck: Floats  # an action succeeds if its chance is above this
    explored: Ints  # the action to take whatever the scores, or -1
    tie_breaks: Floats


class Rules:
    def __init__(self, settings: Settings, regimes: int, seed: int) -> None:
        check_regimes(settings, regimes)
        self._settings, self._seed = settings, seed
        has_api = settings.domain in ("api", "api_and_hidden")
        goals = _goals(settings, regimes, has_api, generator(seed, "goals"))
        results = _results(settings, regimes, generator(seed, "results"))
        is_right = goals[:, :, np.newaxis] == results[:, np.newaxis, :]
        self.chances = np.where(
            is_right, settings.p_right, settings.p_wrong
        )  # regime, kind, action
        self.costs = generator(seed, "costs").uniform(0, settings.most_cost, settings.actions)

        self._kinds = unit(self._normal("kinds", settings.kinds))
        self._signatures = unit(self._normal("signatures", regimes)) * settings.signature * has_api
        shown = results if settings.domain == "tool_schema" else results[[0] * regimes]
        schemas = [{"tool": seed, "arguments": order} for order in shown.tolist()]
        self._schemas = np.array([schema_fingerprint(schema) for schema in schemas])

    def draw(self, regime: Ints, purpose: str) -> Tasks:
        settings, steps = self._settings, len(regime)
        rng = generator(self._seed, purpose)
        kind = rng.integers(settings.kinds, size=steps)
        noise = self._normal(f"{purpose} noise", steps) / np.sqrt(settings.dimensions)
        embeddings = self._kinds[kind] + self._signatures[regime] + settings.embedding_noise * noise
        explores = rng.random(steps) < settings.explore
        # The learner sees all that a detector can, so that one memory may tell regimes apart too.
        return Tasks(
            regime=regime,
            embeddings=frozen(embeddings),
            schemas=frozen(self._schemas[regime]),
            queries=np.column_stack(
                [embeddings, settings.signature * self._schemas[regime], np.ones(steps)]
            ),
            chances=self.chances[regime, kind],
            luck=rng.random(steps),
            explored=np.where(explores, rng.integers(settings.actions, size=steps), -1),
            tie_breaks=rng.random((steps, settings.actions)) * 1e-6,
        )

    def _normal(self, purpose: str, rows: int) -> Floats:
        return generator(self._seed, purpose).normal(size=(rows, self._settings.dimensions))


def check_regimes(settings: Settings, regimes: int) -> None:
    most = settings.actions if settings.domain == "api" else _moving_actions(settings)
    if regimes > most:
        raise ValueError(
            f"it has {regimes} regimes, and the world's rules can differ among only {most}: "
            "give the world more `actions`"
        )


def _moving_actions(settings: Settings) -> int:
    return max(2, round(settings.changed * settings.actions))


def _goals(settings: Settings, regimes: int, has_api: bool, rng: np.random.Generator) -> Ints:
    """The goal of each kind in each regime. A kind that changes has a different one in each."""
    goals = np.tile(rng.permutation(max(settings.kinds, settings.actions)), (regimes, 1))
    if has_api:
        for kind in range(max(1, round(settings.changed * settings.kinds))):
            goals[:, kind] += rng.permutation(settings.actions)[:regimes]
    return goals[:, : settings.kinds] % settings.actions


def _results(settings: Settings, regimes: int, rng: np.random.Generator) -> Ints:
    """The result of each action in each regime.

    Each regime rotates the changing ones by one more.
    """
    results = np.tile(np.arange(settings.actions), (regimes, 1))
    if settings.domain != "api":
        moving = rng.permutation(settings.actions)[: _moving_actions(settings)]
        for regime in range(regimes):
            results[regime, moving] = np.roll(moving, regime)
    return results
