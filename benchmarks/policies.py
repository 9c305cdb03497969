"""What a task costs under each memory policy, as ratios within one run.

Times are CPU seconds, the least of several rounds. Rounds are interleaved, so that a slow spell
of the machine falls on every contender alike.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import time
from pathlib import Path

import numpy as np

from overwinter.streams.schedules.cyclic import Cyclic
from overwinter.worlds.cycle.description import DESCRIPTION
from overwinter.worlds.cycle.simulation import Cycle

BUDGET, SEED, TASKS = 4800, 1000, 1800
WORLD = Cycle()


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


def cell(name, script):
    policy = DESCRIPTION.policies.find(name, Path()).cls
    return lambda: WORLD.simulate(script, policy(), BUDGET, SEED)


def main():
    short, long = (WORLD.prepare(Cyclic(cycles=cycles), SEED) for cycles in (6, 60))
    contenders = {
        "bare": bare_searches(),
        "lru": cell("lru", short),
        "stream": lambda: WORLD.prepare(Cyclic(), SEED),
    }
    cost = least_seconds(contenders, rounds=30)
    print(f"An lru task over a bare top-8 search: {cost['lru'] / cost['bare']:.1f}")
    with_stream = (cost["lru"] + cost["stream"]) / cost["bare"]
    print(f"The same, if it draws its stream alone: {with_stream:.1f}\n")

    print(f"{'policy':20}{'calls a task':>14}{'over lru':>10}{'10 times the tasks':>20}")
    for name in DESCRIPTION.policies.names():
        once = cell(name, short)
        contenders = {
            "lru": lambda: [cell("lru", short)() for _ in range(10)],
            "short": lambda once=once: [once() for _ in range(10)],
            "long": cell(name, long),
        }
        cost = least_seconds(contenders, rounds=1 if name == "unbounded" else 4)
        calls = once().metrics["calls_per_task"]
        over_lru, growth = cost["short"] / cost["lru"], 10 * cost["long"] / cost["short"]
        print(f"{name:20}{calls:14.2f}{over_lru:10.2f}{growth:20.1f}")


if __name__ == "__main__":
    main()
