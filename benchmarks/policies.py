"""What a task costs under each memory policy, as ratios within one run.

    python benchmarks/policies.py [POLICY ...]

Times are CPU seconds, the least of several rounds. Rounds are interleaved, so that a slow spell
of the machine falls on every contender alike.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import time
from pathlib import Path

import numpy as np

from overwinter.streams.schedules.cyclic import Cyclic
from overwinter.streams.schedules.zipf import Zipf
from overwinter.worlds.cycle.description import DESCRIPTION
from overwinter.worlds.cycle.play import Watcher, harness_for, play
from overwinter.worlds.cycle.simulation import Cycle

BUDGET, SEED, TASKS = 4800, 1000, 1800
WORLD = Cycle()
FILLING, TIMED = 6900, 1200  # tasks. Each writes 80 tokens or more, so 100 budgets are full.


def least_seconds(contenders, rounds):
    best = dict.fromkeys(contenders, float("inf"))
    for _ in range(rounds):
        for name, work in contenders.items():
            start = time.process_time()
            work()
            best[name] = min(best[name], time.process_time() - start)
    return best


def bare_searches():
    rng = np.random.default_rng(SEED)
    matrix, queries = rng.normal(size=(72, 64)), list(rng.normal(size=(TASKS, 64)))

    def search():
        for query in queries:
            matrix.dot(query).argpartition(-8)[-8:]

    return search


def policy_named(name):
    return DESCRIPTION.policies.find(name, Path()).cls


def cell(name, script):
    policy = policy_named(name)
    return lambda: WORLD.simulate(script, policy(), BUDGET, SEED)


def with_long_stream(name, short, long):
    """The cost of a stream 10 times as long. The short one runs 10 times, to be timed as long."""
    once = cell(name, short)
    contenders = {"short": lambda: [once() for _ in range(10)], "long": cell(name, long)}
    cost = least_seconds(contenders, rounds=1 if policy_named(name).privilege == "no budget" else 2)
    return 10 * cost["long"] / cost["short"]


class AgainstSearch(Watcher):
    """Once memory is full, alternates 100 tasks with 20 bare searches of as many entries as
    `lru` would hold, so that the machine's speed cancels out."""

    def __init__(self):
        rng = np.random.default_rng(SEED)
        self.matrix = rng.normal(size=(100 * BUDGET // WORLD.episode_tokens, WORLD.dimensions))
        self.seconds, self.started = [], None

    def after_learning(self, step, outcome):
        if step.task.now >= FILLING and step.task.now % 100 == 0:
            ended = time.process_time()
            for _ in range(20):
                self.matrix.dot(step.task.query).argpartition(-8)[-8:]
            if self.started:
                self.seconds.append((ended - self.started, time.process_time() - ended))
            self.started = time.process_time()


def with_large_memory(name, world, script):
    """A task's cost at 100 times the budget, in bare searches."""
    watcher = AgainstSearch()
    harness = harness_for(world, script.draws, policy_named(name)(), 100 * BUDGET, SEED)
    play(world, script, harness, [watcher])
    tasks, searches = np.sum(watcher.seconds, axis=0)
    return (tasks / 100) / (searches / 20)


def main(names):
    short, long = (WORLD.prepare(Cyclic(cycles=cycles), SEED) for cycles in (6, 60))
    contenders = {
        "bare": bare_searches(),
        "lru": cell("lru", short),
        "stream": lambda: WORLD.prepare(Cyclic(), SEED),
    }
    cost = least_seconds(contenders, rounds=10)
    print(f"An lru task over a bare top-8 search: {cost['lru'] / cost['bare']:.1f}")
    with_stream = (cost["lru"] + cost["stream"]) / cost["bare"]
    print(f"The same, if it draws its stream alone: {with_stream:.1f}\n")

    many = Cycle(families=2000)
    large = [
        (WORLD, WORLD.prepare(Cyclic(cycles=(FILLING + TIMED) // 300), SEED)),
        (many, many.prepare(Zipf(exponent=0.7, visit=1, visits=FILLING + TIMED), SEED)),
    ]
    print(f"{'':60}{'100 times the budget, in searches':>33}")
    print(f"{'policy':20}{'calls a task':>13}{'over lru':>9}{'10 times the tasks':>20}", end="")
    print(f"{'12 families':>15}{'2,000 families':>16}")
    for name in names or DESCRIPTION.policies.names():
        once = cell(name, short)
        cost = least_seconds({"lru": cell("lru", short), "short": once}, rounds=3)
        growth = with_long_stream(name, short, long)
        calls, over_lru = once().metrics["calls_per_task"], cost["short"] / cost["lru"]
        few, several = (with_large_memory(name, *each) for each in large)
        print(f"{name:20}{calls:13.2f}{over_lru:9.1f}{growth:20.1f}{few:15.1f}{several:16.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("policies", nargs="*", help="by default, every built-in one")
    main(parser.parse_args().policies)
