"""A `hybrid` question against a bare NumPy search plus a query of the `bm25s` library.

    python benchmarks/search.py

The vectors are ready, and the texts are drawn from a Zipf vocabulary.
"""

import statistics
from time import process_time as clock

import bm25s
import numpy as np
import Stemmer

from overwinter import Entry, Task
from overwinter.arrays import on_grid, unit
from overwinter.memory.harness import Harness
from overwinter.memory.policies.lru import Lru
from overwinter.memory.searches.hybrid import Hybrid

WIDTH, SHOWN, QUESTIONS, THREAD = 384, 10, 100, 20
rng = np.random.default_rng(1000)
VOCABULARY = ["".join(rng.choice(list("abcdefghilmnoprstu"), 7)) for _ in range(50_000)]


def text(words):
    return " ".join(VOCABULARY[(20 + n) % 50_000] for n in rng.zipf(1.15, words).tolist())


def vectors(count):
    return on_grid(unit(rng.standard_normal((count, WIDTH))))


def note(now, vector):
    entry = Entry(now, "skill", 1, 0, vector, now, text(25))
    entry.thread = str(now // THREAD)
    return entry


def measure(count):
    matrix, stemmer = vectors(count), Stemmer.Stemmer("english")
    notes = [note(now, vector) for now, vector in enumerate(matrix)]
    days = range(2 * count)
    harness = Harness(Lru(), budget=count, seed=0, top_k=SHOWN, days=days, search=Hybrid())
    harness.adopt(notes)
    single, words = matrix.astype(np.float32), bm25s.BM25()
    tokens = bm25s.tokenize([each.body for each in notes], stemmer=stemmer, show_progress=False)
    words.index(tokens, show_progress=False)

    times = []
    for now, (query, new) in enumerate(zip(vectors(QUESTIONS), vectors(QUESTIONS), strict=True)):
        task, entry = Task(count + now, 0, query, text(8)), note(count + now, new)
        began = clock()
        harness.ask(task)
        harness.end_task()  # in which it learns
        asked = clock()
        harness.write([entry])  # which evicts another
        written = clock()
        np.argpartition(single.dot(query.astype(np.float32)), -SHOWN)
        tokens = bm25s.tokenize(task.text, stemmer=stemmer, show_progress=False)
        words.retrieve(tokens, k=SHOWN, show_progress=False)
        times.append((asked - began, written - asked, clock() - written))
    ours, change, bare = (1000 * statistics.median(each) for each in zip(*times, strict=True))
    print(
        f"{count:,} notes: a question takes {ours:.2f} ms, which is {ours / bare:.1f} times the "
        f"bare {bare:.2f} ms. Adding a note and dropping another take {change:.2f} ms."
    )


if __name__ == "__main__":
    measure(1_000)
    measure(100_000)
