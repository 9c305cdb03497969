"""AgentMemory with many notes, as ratios of CPU time or of bytes within one run.

    python benchmarks/scale.py [--embedder NAME] [--folder FOLDER] [NOTES]

The notes are sentences of made-up words with Zipf's frequencies. Each memory is measured in a new
process: one with no budget, and one with a budget of 4,800 whose recalls search the archive.
The import is of at most 2,000 notes from Markdown, under `--embedder`. The rest uses `lexical`.
"""

import argparse
import io
import multiprocessing
import os
import sqlite3
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, redirect_stdout
from pathlib import Path

import numpy as np

from overwinter import AgentMemory
from overwinter.live import limits
from overwinter.live.embedding import Embedding
from overwinter.live.importing import import_notes

WIDTH = 512  # of `lexical`
COMMON = "the time work team new report server order week client data note plan call test".split()  # noqa: SIM905


def sentences(count, seed, vocabulary=None):
    rng = np.random.default_rng(0)
    made_up = ("".join(rng.choice(list("bdgklmnprstaeiou"), 6)) for _ in range(20_000))
    words = np.array(vocabulary or [*COMMON, *made_up])
    chances = 1 / np.arange(10, len(words) + 10)
    drawn = np.random.default_rng(seed).choice(words, (count, 14), p=chances / chances.sum())
    return [f"{' '.join(row)}." for row in drawn]


def seconds(work, *arguments, **options):
    began = time.process_time()
    work(*arguments, **options)
    return time.process_time() - began


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def bare_read(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("SELECT * FROM overwinter_notes").fetchall()


def build(path, budget, count):
    with AgentMemory(path, budget, embedder="lexical") as memory:
        memory.remember_many(sentences(count, 1))
        memory.recall("first", archived=True)


def measure(path, budget, count):
    texts = sentences(limits.CHECKPOINT_EVERY // 3 + 1, 2)  # so that there is a checkpoint
    AgentMemory(None, budget, embedder="lexical").recall(texts[0])  # for the imports
    before, began = resident_bytes(), time.process_time()
    memory = AgentMemory(path, budget, embedder="lexical")
    opening, recalls, reports, writes = time.process_time() - began, [], [], []
    for text in texts:
        began = time.process_time()
        found = memory.recall(text[:40], archived=True)
        recalls.append(time.process_time() - began)
        assert memory.tokens
        reports.append(seconds(memory.report, found, helped=found.notes[:1]))
        writes.append(seconds(memory.remember, text))
    ram, data = resident_bytes() - before, count * (len(texts[0]) + 4 * WIDTH)
    recall, slowest = statistics.median(recalls), max(recalls + reports + writes)
    forget = statistics.median(seconds(memory.forget, "unknown") for _ in range(9))
    bare = statistics.median(seconds(bare_read, path) for _ in range(3))
    return (
        f"{count:,} notes, with a budget of {budget}. The median recall takes {recall:.4f} s.\n"
        f"  RAM: {ram / 1e6:,.0f} MB, {ram / data:.1f} times the text and float32 vectors\n"
        f"  Opening: {opening:.2f} s, {opening / bare:.1f} times a bare read of the rows\n"
        f"  The slowest call: {slowest:.2f} s, {slowest / recall:.0f} recalls\n"
        f"  Forgetting an unknown key: {forget / recall:.2f} recalls\n"
        f"  A report after reading `tokens`: {statistics.median(reports) / recall:.2f} recalls"
    )


def importing(folder, embedder, count):
    texts = sentences(count, 3, COMMON)  # real words, or a tokenizer would make many tokens
    (source := folder / "MEMORY.md").write_text("".join(f"- {text}\n" for text in texts))
    (embedding := Embedding(embedder, has_search=True)).load()
    floor = seconds(embedding.of_notes, [(text, None) for text in texts])
    with redirect_stdout(io.StringIO()):
        whole = seconds(import_notes, str(folder / "imported.db"), source, None, embedder=embedder)
    return f"Importing {count:,} notes: {whole / floor:.2f} times their embedding by {embedder}"


def apart(work, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes", type=int, nargs="?", default=100_000)
    parser.add_argument("--embedder", default="minilm")
    parser.add_argument("--folder", help="where the files go")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=given.folder) as scratch:
        print(importing(Path(scratch), given.embedder, min(given.notes, 2_000)), flush=True)
        for budget in None, 4_800:
            memory = Path(scratch, f"{budget}.db"), budget, given.notes
            apart(build, *memory)
            print(apart(measure, *memory), flush=True)
