from pathlib import Path

from overwinter.streams.schedules.cyclic import Cyclic
from overwinter.worlds.cycle.description import DESCRIPTION
from overwinter.worlds.cycle.simulation import Cycle


def run(policy, schedule=None, budget=4800, seed=1000, **settings):
    """One cell's result. `policy` is a name or an instance."""
    if isinstance(policy, str):
        policy = DESCRIPTION.policies.find(policy, Path()).cls()
    world = Cycle(**settings)
    return world.simulate(world.prepare(schedule or Cyclic(), seed), policy, budget, seed)


def metrics(*arguments, **settings):
    return run(*arguments, **settings).metrics
