"""AgentMemory's speed, with embedding left out, as ratios within one run.

    python benchmarks/live.py [--policy NAME] [--folder FOLDER] [--cpu] [NOTES...]

A task is a recall, a report and a write, in a full memory. The floor is a bare NumPy search of as
many vectors, plus three SQLite commits of one small row each, as durable as the memory's own.
"""

import argparse
import shutil
import sqlite3
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np

from overwinter import AgentMemory
from overwinter.live import limits
from overwinter.live.choosing import DEFAULT_POLICY
from overwinter.live.notes import Draft
from overwinter.live.sqlite import PRAGMAS

WIDTH, TOP_K, NOTE_TOKENS = 384, 3, 6
ROUNDS = 3
clock = time.perf_counter
TASKS = limits.CHECKPOINT_EVERY // 3 + 1  # in a round, so that each pays for a checkpoint


class Work:
    """Texts with ready vectors. Half of the tasks are near a first note, and have its answer."""

    def __init__(self, notes):
        self.rng = np.random.default_rng(0)
        self.matrix = self.rng.standard_normal((notes, WIDTH))
        self.matrix /= np.linalg.norm(self.matrix, axis=1, keepdims=True)
        self.vectors = {f"a {n:06}": row for n, row in enumerate(self.matrix)}

    def embed(self, texts):
        return [self.vectors[text] for text in texts]

    def tasks(self, count):
        made = []
        for _ in range(count):
            text, near = f"q {len(self.vectors):06}", int(self.rng.integers(len(self.matrix)))
            vector, is_known = self.rng.standard_normal(WIDTH) / WIDTH**0.5, self.rng.random() < 0.5
            self.vectors[text] = vector + self.matrix[near] * is_known
            answer = f"a {near if is_known else len(self.vectors):06}"
            self.vectors.setdefault(answer, vector)  # `hybrid` embeds a note's own text too
            made.append((text, answer))
        return made


def in_memory(memory, tasks):
    for text, answer in tasks:
        recall = memory.recall(text)
        memory.report(recall, helped=[note.key for note in recall.notes if note.text == answer])
        memory.remember(answer, cue=text, answer=answer)


def searches(matrix, queries):
    for query in queries:
        scores = matrix.dot(query)
        best = scores.argpartition(-TOP_K)[-TOP_K:]
        best[scores[best].argsort()]


def commits(connection, count):
    for number in range(count):
        connection.execute("INSERT INTO rows VALUES (?)", [number])


def seconds(work, *arguments):
    began = clock()
    work(*arguments)
    return clock() - began


def measure(notes, policy, folder):
    work = Work(notes)
    budget = notes * NOTE_TOKENS

    def opened(name):
        return AgentMemory(folder / name, budget, policy=policy, embedder=work.embed)

    memory = opened("memory.db")
    first = work.vectors.items()
    memory._namespace.write(
        [Draft(text, row.astype("f4"), NOTE_TOKENS, way="adopted") for text, row in first]
    )
    bare = sqlite3.connect(folder / "bare.db", isolation_level=None)
    for pragma in PRAGMAS:
        bare.execute(f"PRAGMA {pragma}")
    bare.execute("CREATE TABLE rows (number)")

    single, rounds = work.matrix.astype("f4"), []
    for _ in range(ROUNDS):
        tasks, totals = work.tasks(TASKS), np.zeros(4)
        for start in range(0, TASKS, 20):  # the arms take turns, so that load falls on all alike
            part = tasks[start : start + 20]
            queries = np.array(work.embed([text for text, _ in part]))
            totals += [
                seconds(in_memory, memory, part),
                seconds(searches, work.matrix, queries),
                seconds(searches, single, queries.astype("f4")),
                seconds(commits, bare, 3 * len(part)),
            ]
        rounds.append(totals / TASKS * 1000)
    task, search, search_32, commit = np.median(rounds, axis=0)
    print(
        f"{len(memory.notes()):,} notes: a task takes {task:.2f} ms, a search {search:.2f} ms and "
        f"three commits {commit:.2f} ms. That is {task / (search + commit):.1f} times the floor, "
        f"or {task / (search_32 + commit):.1f} times with a search in float32."
    )

    in_memory(memory, work.tasks((limits.CHECKPOINT_EVERY - 5) // 3 - 3))
    shutil.copy(folder / "memory.db", folder / "killed.db")
    killed = seconds(opened, "killed.db")
    memory.close()
    clean = statistics.median(seconds(opened, "memory.db") for _ in range(3))
    print(f"  Opening takes {clean:.3f} s, or {killed:.3f} s after the worst-timed kill.")
    bare.close()


def history(policy, folder, notes=1000):
    """Opening, as the tasks that went before grow and the notes do not."""
    work, path, done = Work(notes), folder / "history.db", 0
    for total in (2_000, 8_000):
        with AgentMemory(path, notes * NOTE_TOKENS, policy=policy, embedder=work.embed) as memory:
            in_memory(memory, work.tasks(total - done))
        done = total
        shutil.copy(path, folder / f"after-{total}.db")

    def opening(total):
        AgentMemory(
            folder / f"after-{total}.db", notes * NOTE_TOKENS, policy=policy, embedder=work.embed
        ).close()

    times = np.median([[seconds(opening, total) for total in (2_000, 8_000)] for _ in range(9)], 0)
    print(f"After four times the history, opening takes {times[1] / times[0]:.2f} times as long.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes", type=int, nargs="*", default=[1_000, 100_000])
    parser.add_argument("--policy", default=DEFAULT_POLICY)
    parser.add_argument("--folder", help="where the files go, since a commit's cost is the disk's")
    parser.add_argument("--cpu", action="store_true", help="CPU time: waiting for a disk is free")
    given = parser.parse_args()
    if given.cpu:
        clock = time.process_time
    for count in given.notes:
        with tempfile.TemporaryDirectory(dir=given.folder) as scratch:
            measure(count, given.policy, Path(scratch))
    with tempfile.TemporaryDirectory(dir=given.folder) as scratch:
        history(given.policy, Path(scratch))
