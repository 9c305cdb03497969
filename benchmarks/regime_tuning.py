"""Choose the constants of the `regime` world's learner and policies, on tuning seeds.

    python benchmarks/regime_tuning.py learner sliding_window regimebank ...

Each gets the same random search: the same number of candidates, streams and seeds, and the lowest
mean regret wins. The learner is tuned on policies that detect nothing.
"""

import itertools
import sys
from pathlib import Path

import numpy as np

from overwinter.seeding import generator
from overwinter.worlds.regime.description import DESCRIPTION
from overwinter.worlds.regime.simulation import Regime

CANDIDATES = 20
SEEDS = range(1000, 1004)
BUDGET = 240
STREAMS = [
    ("api", "abrupt"),
    ("hidden_transition", "abrupt"),
    ("api_and_hidden", "gradual"),
    ("api", "recurring"),
]
BANKS = {
    "hazard": [0.01, 0.03, 0.1],
    "threshold": [0.7, 0.9],
    "recent": [20, 30],
    "kappa": [2, 5, 12],
    "felt_variance": [0.05, 0.1, 0.15],
    "min_steps": [3, 6, 12],
    "novelty": [0.2, 0.5],
    "firmness": [15, 40, 100],
    "pool_weight": [0.05, 0.2],
}
SPACES = {
    "learner": {
        "explore": [0.01, 0.03, 0.06],
        "optimism": [0.4, 0.55, 0.7],
        "neighbours": [8, 16, 32],
        "bandwidth": [0.3, 0.4, 0.5],
        "ridge": [0.2, 1],
        "experience": [20, 60, 200],
    },
    "sliding_window": {"window": range(20, 220, 10)},
    "periodic_deletion": {"period": [25, 40, 70, 110, 170], "spared": [0, 20, 40, 70]},
    "exponential_decay": {"half_life": range(5, 65, 3)},
    "regimebank": BANKS,
    "regimebank_outcomes": BANKS,
}


def regret(policy: str, params: dict, world_params: dict, seeds: range = SEEDS) -> float:
    regrets = []
    for (domain, name), seed in itertools.product(STREAMS, seeds):
        world = Regime(domain=domain, **world_params)
        prepared = world.prepare(DESCRIPTION.schedules.find(name, Path()).cls(), seed)
        built = DESCRIPTION.policies.find(policy, Path()).cls(**params)
        regrets.append(world.simulate(prepared, built, BUDGET, seed).metrics["dynamic_regret"])
    return float(np.mean(regrets))


def cost(name: str, params: dict) -> float:
    if name == "learner":
        return float(np.mean([regret(p, {}, params, SEEDS[:2]) for p in ("global", "oracle")]))
    return regret(name, params, {})


def tune(name: str) -> None:
    space = SPACES[name]
    grid = [dict(zip(space, values, strict=True)) for values in itertools.product(*space.values())]
    candidates = [
        grid[place] for place in generator(0, "tuning").permutation(len(grid))[:CANDIDATES]
    ]
    scored = sorted(((cost(name, params), params) for params in candidates), key=lambda c: c[0])
    print(f"{name}: the median candidate has regret {scored[len(scored) // 2][0]:.1f}")
    for value, params in scored[:3]:
        print(f"  {value:.1f}  {params}", flush=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or SPACES:
        tune(name)
