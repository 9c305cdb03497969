"""Tune the policies of the `rivals` study, or those named, each with the same limit on trials.

The search changes one parameter at a time, from the first value of each list, and keeps a change
that raises the mean of `overall` over the scenarios. It never meets the confirming seeds.
"""

import sys
from functools import partial
from itertools import cycle, islice
from statistics import mean

from overwinter.memory.policies.nichemem import NicheMem
from overwinter.memory.policies.regime_banks import RegimeBanks
from overwinter.memory.policies.structural_decay import StructuralDecay
from overwinter.streams.schedules.overlapping import Overlapping
from overwinter.streams.schedules.shuffled import Shuffled
from overwinter.streams.schedules.zipf import Zipf
from overwinter.worlds.cycle.simulation import Cycle

TRIALS = 24
BUDGET = 4800
LEAST_GAIN = 0.0005  # a smaller one is a handful of tasks
SCENARIOS = {
    1000: (Cycle(), Shuffled()),
    1001: (Cycle(), Zipf()),
    1002: (Cycle(), Overlapping()),
    1003: (Cycle(label_noise=0.2), Shuffled()),
    1004: (Cycle(drift=0.5), Zipf()),
    1005: (Cycle(drift=1), Shuffled()),
}

LIFETIMES = {"skill_lifetime": [100, 10, 1000, 100_000], "episode_lifetime": [10, 1, 0.1]}
LIFETIME = {"lifetime": [10, 0.1, 1, 100, 1000, 100_000]}
SCORE = {"similarity": [0.5, 0.1, 0], "renewal": [False, True], "smoothing": [0.3, 0.1, 1]}
GATE = {"gate": [0.3, 0.2, 0]}


def blind(lifetime, **others):
    """Blind to an entry's kind, as the published score is."""
    return StructuralDecay(skill_lifetime=lifetime, episode_lifetime=lifetime, **others)


SEARCHES = {
    "structural_decay": (StructuralDecay, LIFETIMES | SCORE | GATE),
    "wall_decay": (partial(StructuralDecay, clock="wall"), LIFETIMES | SCORE),
    "blind_structural": (blind, LIFETIME | SCORE | GATE),
    "blind_wall": (partial(blind, clock="wall"), LIFETIME | SCORE),
    "regime_banks": (
        RegimeBanks,
        {
            "hazard": [0.04, 0.15, 0.3, 0.5],
            "novelty": [0.2, 0.01, 0.0001],
            "spread": [0.5, 0.4, 0.45, 0.55],
            "patience": [3, 0, 1, 8],
        },
    ),
    "nichemem": (
        NicheMem,
        {
            "modules": [12, 6, 16, 24],
            "learning_rate": [0.6, 0.15, 0.3, 1.2, 5],
            "pin_above": [0.9, 0.5, 0.99],
            "weighted": [True, False],
            "staleness": [False, True],
        },
    ),
}


def search(make, space, scripts):
    """The best setting, the figures at the start and at the best, and the number of trials."""
    tried = {}

    def trial(setting):
        key = tuple(setting.items())
        if key not in tried and len(tried) < TRIALS:
            cells = [
                world.simulate(scripts[seed], make(**setting), BUDGET, seed).metrics
                for seed, (world, _) in SCENARIOS.items()
            ]
            tried[key] = [mean(cell[m] for cell in cells) for m in ("overall", "calls_per_task")]
        return tried.get(key, [0, 0])

    best = {name: values[0] for name, values in space.items()}
    first = trial(best)
    changes = [{name: value} for name, values in space.items() for value in values]
    for change in islice(cycle(changes), TRIALS * len(changes)):
        if trial(best | change)[0] > trial(best)[0] + LEAST_GAIN:
            best |= change
    return best, first, trial(best), len(tried)


def main():
    scripts = {seed: world.prepare(order, seed) for seed, (world, order) in SCENARIOS.items()}
    for name in sys.argv[1:] or SEARCHES:
        make, space = SEARCHES[name]
        best, (start, _), (overall, calls), trials = search(make, space, scripts)
        print(f"{name}: {start:.4f} to {overall:.4f} at {calls:.2f} calls, in {trials} trials")
        print(f"    {best}", flush=True)


if __name__ == "__main__":
    main()
