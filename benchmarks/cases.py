"""What a task costs in `cases` once memory is full: lru over a bare search, and evergreen over lru.

Both have the same search. Times are CPU seconds, the least of several interleaved rounds.
"""

import os
import tempfile

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import time
from dataclasses import replace

import numpy as np

from overwinter.memory.policies.evergreen import Evergreen
from overwinter.memory.policies.lru import Lru
from overwinter.memory.searches.hybrid import Hybrid
from overwinter.memory.searches.nearest import Nearest
from overwinter.tables.cases import CaseLog
from overwinter.worlds.cases.pools import generated_pool
from overwinter.worlds.cases.script import Script
from overwinter.worlds.cases.simulation import Cases

WORLD = Cases(embedder="lexical", search=Hybrid, merge=True)
SEARCHES = {"nearest": Nearest, "hybrid": Hybrid}
SIZES = {200: (2000, 3), 20_000: (400, 1)}  # by notes held: tasks timed, and rounds
NEW_ANSWERS = 0.25  # about the share of a git history's tasks that no held note answers


def timed(base, filling):
    class Timed(base):
        """Fills without searching, and then starts the clock."""

        def stores_for(self, task):
            if task.now == filling:
                self.started = time.process_time()
            return (self.store,) if task.now >= filling else (self.memory.new_store(),)

        def learn(self, task, outcome):
            super().learn(task, outcome)
            self.ended = time.process_time()

    return Timed()


def script_of(notes, tasks):
    """The first `notes` answers all differ, so that evergreen merges none and holds as many."""
    pool, rng, answers = generated_pool(), np.random.default_rng(1000), list(range(notes))
    for now in range(notes, notes + tasks):
        answers.append(now if rng.random() < NEW_ANSWERS else answers[-rng.integers(1, 100)])
    texts = [pool.texts[each % len(pool)] for each in answers]
    texts = tuple(f"{text} {now:06}" for now, text in enumerate(texts))
    names = tuple(f"{text.split()[1]}/{now:06}.md" for now, text in enumerate(texts))
    log = CaseLog(texts, tuple((each,) for each in answers), names, np.arange(len(texts)))
    return Script(WORLD, log, range(len(texts)))


def costs(script, notes, rounds, search):
    world = replace(WORLD, search=SEARCHES[search])
    queries = [task.query for task in script.tasks[notes:]]
    least, held = dict.fromkeys(["bare", Lru, Evergreen], float("inf")), {}
    for _ in range(rounds):
        for base in Evergreen, Lru:
            policy = timed(base, notes)
            world.simulate(script, policy, sum(script.note_tokens[:notes]), 1000)
            least[base] = min(least[base], policy.ended - policy.started)
            held[base] = len(policy.store)
        matrix, start = np.array([entry.vector for entry in policy.store]), time.process_time()
        for query in queries:
            matrix.dot(query).argpartition(-WORLD.top_k)[-WORLD.top_k :]
        least["bare"] = min(least["bare"], time.process_time() - start)
    print(f"With {search}:")
    print(f"  lru over a bare search, at {held[Lru]:,} notes: {least[Lru] / least['bare']:.2f}")
    ratio = least[Evergreen] / least[Lru]
    print(f"  evergreen over lru, at {held[Evergreen]:,} notes: {ratio:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        os.environ["OVERWINTER_VECTOR_CACHE"] = cache
        for notes, (tasks, rounds) in SIZES.items():
            script = script_of(notes, tasks)
            for search in SEARCHES:
                costs(script, notes, rounds, search)
