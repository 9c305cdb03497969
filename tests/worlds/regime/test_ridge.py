"""However they were reached, the updated models are those of the episodes that are held now."""

import numpy as np
import pytest

from overwinter.worlds.regime.episodes import EpisodeTable
from overwinter.worlds.regime.learner import Ridge

STEPS, ACTIONS = 1200, 3


def fitted_afresh(memory, weights, penalty, query):
    influence = np.zeros(len(memory))
    for action in range(ACTIONS):
        own = memory.actions == action
        features = memory.features[own]
        gram = features.T @ (weights[own, None] * features) + penalty * np.eye(len(query))
        influence[own] = features @ np.linalg.solve(gram, query) * weights[own]
    return influence


@pytest.mark.parametrize("budget", [1, 8, 60])
@pytest.mark.parametrize(("penalty", "heaviest"), [(1, 1), (1, 1e4), (1e-4, 1)])
def test_updated_models_equal_fresh_ones(budget, penalty, heaviest):
    rng, table = np.random.default_rng(budget), EpisodeTable(budget, STEPS, 4)
    memory = table.episodes
    ridge, weight_of = Ridge(table, ACTIONS, penalty, STEPS), np.ones(STEPS)
    for step in range(STEPS):
        changes = rng.choice([0, 1, 2, 20], p=[0.7, 0.2, 0.095, 0.005]) if len(memory) else 0
        weight_of[rng.choice(memory.steps, changes)] = rng.choice([0, 0.2, heaviest], changes)
        weights, query = weight_of[memory.steps], np.append(rng.normal(size=4), 1)
        expected = fitted_afresh(memory, weights, penalty, query)
        found = ridge.influence(memory.features, memory.actions, weights, query)
        np.testing.assert_allclose(found, expected, rtol=1e-6, atol=1e-6)

        table.add(step, query[:-1], rng.integers(ACTIONS), True, 1.0)
        while memory.excess or (len(memory) and rng.random() < 0.05):
            memory.drop(rng.integers(len(memory)))
