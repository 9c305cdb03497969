"""AgentMemory and BoundedStore beside LangGraph's own stores and mem0, with embedding left out.

    python benchmarks/stores.py hits LOG      # on the last tasks of a case log
    .ci/postgres with python benchmarks/stores.py time

A task is a search for three notes, a report if the memory takes one, and a write. For `time`, each
memory is filled first, and they take turns, so that load falls on all alike.
"""

import argparse
import json
import os
import sqlite3
import tempfile
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import psutil
from langgraph.store.base import PutOp
from langgraph.store.memory import InMemoryStore
from langgraph.store.sqlite import SqliteStore

from overwinter import AgentMemory, BoundedStore
from overwinter.live import drafts
from overwinter.logs.cases import CaseColumns, read_cases
from overwinter.models.embedding import estimate_tokens
from overwinter.models.passages import further_texts
from overwinter.models.vectors import embedded
from overwinter.systems.adapters.mem0 import Mem0
from overwinter.worlds.embedders import load_embedder

TOP_K, WIDTH, NOTES = 3, 384, ("notes",)
VECTORS = {}  # by text


def embed(texts):
    return [VECTORS[text] for text in texts]


INDEX = {"embed": embed, "dims": WIDTH, "fields": ["task"], "text_fields": ["task"]}


class Ours:
    def __init__(self, path, budget, *, reports=True):
        self.memory, self.reports = AgentMemory(path, budget, embedder=embed), reports

    def task(self, text, answer, helps, always_writes=True):
        recall = self.memory.recall(text)
        helped = [note for note in recall.notes if helps(note.text)]
        if self.reports:
            self.memory.report(recall, helped=helped)
        if always_writes or not helped:
            self.memory.remember(answer, cue=text, answer=answer)
        return bool(helped)

    def fill(self, notes):
        fields = [{"text": a, "cue": t, "answer": a, "way": "adopted"} for t, a in notes]
        self.memory._namespace.write(drafts.embedded(self.memory._embedding, fields))

    def held(self):
        return len(self.memory.notes())


class Store:
    def __init__(self, store, *, reports=False):
        self.store, self.reports, self.written = store, reports, 0

    def task(self, text, answer, helps, always_writes=True):
        found = self.store.search(NOTES, query=text, limit=TOP_K)
        helped = [item for item in found if helps(item.value["answer"])]
        if self.reports:
            self.store.report(NOTES, text, helped=helped)
        if always_writes or not helped:
            self.store.batch([self._put(text, answer)])
        return bool(helped)

    def fill(self, notes):
        for start in range(0, len(notes), 500):
            self.store.batch([self._put(*note) for note in notes[start : start + 500]])

    def held(self):
        return len(self.store.search(NOTES, limit=10**6))

    def _put(self, text, answer):
        self.written += 1
        return PutOp(NOTES, f"item-{self.written}", {"task": text, "answer": answer})


class OnMem0:
    def __init__(self, folder):
        self.system = system = Mem0()
        system.folder, system.top_k = folder, TOP_K
        system.embed = lambda texts: np.array(embed(texts)).reshape(-1, WIDTH)
        system.start()
        self.vectors = system.memory.vector_store

    def task(self, text, answer, helps, always_writes=True):
        hit = any(helps(note.rpartition("\n")[2]) for note in self.system.recall(text))
        if always_writes or not hit:
            self.system.remember(text, answer)
        return hit

    def fill(self, notes):
        """One note goes in through mem0, and the rest as copies of its record, which is quicker."""
        self.system.remember(*notes[0])
        [[first], _] = self.vectors.client.scroll(self.vectors.collection_name)
        texts = [text for text, _ in notes[1:]]
        payloads = [first.payload | {"data": text, "answer": answer} for text, answer in notes[1:]]
        self.vectors.insert(embed(texts), payloads, list(range(len(texts))))

    def held(self):
        return self.vectors.client.count(self.vectors.collection_name).count


def hits(given, folder):
    log = read_cases(given.log, CaseColumns(), last=given.tasks)
    notes = [(log.answer_text(now), text) for now, text in enumerate(log.texts)]
    texts = [*log.texts, *(each for note in notes for each in further_texts(*note))]
    vectors = embedded(load_embedder("minilm"), texts).vectors
    VECTORS.update(zip(texts, vectors.tolist(), strict=True))
    needs = [{log.names[answer] for answer in each} for each in log.answers]
    gives = {log.answer_text(now): each for now, each in enumerate(needs)}

    def bounded(reports=False, **options):
        store = BoundedStore(InMemoryStore(index=INDEX), given.budget, **options)
        return Store(store, reports=reports)

    arms = {
        "AgentMemory, reports": lambda: Ours(None, given.budget),
        "AgentMemory": lambda: Ours(None, given.budget, reports=False),
        "BoundedStore, answer=, reports": lambda: bounded(True, answer="answer"),
        "BoundedStore, answer=": lambda: bounded(answer="answer"),
        "BoundedStore, reports": lambda: bounded(True),
        "BoundedStore": bounded,
        "BoundedStore, lru": lambda: bounded(policy="lru"),
        "InMemoryStore": lambda: Store(InMemoryStore(index=INDEX)),
        "mem0": lambda: OnMem0(folder),
    }
    print(f"{len(log):,} tasks. Hits and notes held: writing after every task; only after a miss.")
    for name, make in arms.items():
        row = []
        for always_writes in True, False:
            arm = make()
            count = sum(
                arm.task(
                    text, log.answer_text(n), lambda a, n=n: gives[a] & needs[n], always_writes
                )
                for n, text in enumerate(log.texts)
            )
            row.append(f"{count / len(log):.3f} {arm.held():6,}")
        print(f"{name:32}", *row, sep="    ", flush=True)


def made_up(rng, first, count, known=()):
    """Texts and answers. Every other task is near a known one, and has its answer."""
    made = []
    for number in range(first, first + count):
        text, answer = f"task {number:06}", f"fix {number:06}"
        vector = rng.standard_normal(WIDTH) / WIDTH**0.5
        if known and number % 2:
            near, answer = known[rng.integers(len(known))]
            vector += VECTORS[near]
        VECTORS[text] = (vector / np.linalg.norm(vector)).tolist()
        VECTORS.setdefault(answer, VECTORS[text])  # `hybrid` embeds a note's own text too
        made.append((text, answer))
    return made


def timed_arms(folder, notes):
    """For each: the memory, what to call once it is full for its bytes on disk, and its server."""
    text, answer = notes[0]
    tokens = len(notes) * estimate_tokens(json.dumps({"answer": answer, "task": text}))

    def files(name):
        return lambda: sum(each.stat().st_size for each in folder.glob(f"{name}*.db"))

    def bounded(store, path=None):
        options = {} if store.index_config else {"embedder": embed, "fields": ["task"]}
        # No rescan falls among the timed tasks. It is timed apart.
        store = BoundedStore(store, tokens, path=path, rescan=10**6, answer="answer", **options)
        return Store(store, reports=True)

    def sqlite(name, index):
        path = folder / f"{name}.db"
        connection = sqlite3.connect(path, check_same_thread=False, isolation_level=None)
        return SqliteStore(connection, index=index)

    budget = len(notes) * estimate_tokens(f"{text} {answer}")
    yield "AgentMemory, on SQLite", Ours(folder / "ours.db", budget), files("ours"), None
    arm = Ours(folder / "unreported.db", budget, reports=False)  # the same calls as a bare store's
    yield "AgentMemory, with no report", arm, files("unreported"), None
    yield "BoundedStore(InMemoryStore)", bounded(InMemoryStore(index=INDEX)), int, None
    yield "InMemoryStore", Store(InMemoryStore(index=INDEX)), int, None
    yield "mem0, in RAM", OnMem0(folder), int, None
    arm = bounded(sqlite("inner", None), folder / "inner-path.db")
    yield "BoundedStore(SqliteStore)", arm, files("inner"), None
    if hasattr(sqlite3.Connection, "enable_load_extension"):
        yield "SqliteStore", Store(sqlite("bare", INDEX)), files("bare"), None
    else:
        print("This Python cannot load sqlite-vec, so SqliteStore is left out.")
    if address := os.environ.get("OVERWINTER_TEST_POSTGRES"):
        store, size, server = postgres(address, "bare", INDEX)
        yield "PostgresStore", Store(store), size, server
        store, own, server = postgres(address, "wrapped", None)
        arm = bounded(store, folder / "postgres-path.db")
        yield "BoundedStore(PostgresStore)", arm, lambda: own() + files("postgres")(), server


def postgres(address, schema, index):
    import psycopg
    from langgraph.store.postgres import PostgresStore

    connection = psycopg.connect(address, autocommit=True, row_factory=psycopg.rows.dict_row)
    connection.execute("CREATE EXTENSION IF NOT EXISTS vector")
    connection.execute(f"CREATE SCHEMA {schema}; SET search_path = {schema}, public")
    store = PostgresStore(connection, index=index)
    store.setup()
    # A vector index is built far sooner once the rows are in.
    vector_indexes = connection.execute(
        "SELECT indexname, indexdef FROM pg_indexes WHERE schemaname = %s AND indexdef ~ 'hnsw'",
        [schema],
    ).fetchall()
    for each in vector_indexes:
        connection.execute(f"DROP INDEX {each['indexname']}")

    def size():
        for each in vector_indexes:
            connection.execute(each["indexdef"])
        connection.execute("ANALYZE")  # as the server would by itself, so that it plans well
        tables = f"pg_class WHERE relnamespace = '{schema}'::regnamespace AND relkind = 'r'"
        query = f"SELECT SUM(pg_total_relation_size(oid)) AS size FROM {tables}"
        return int(connection.execute(query).fetchone()["size"])

    return store, size, psutil.Process(connection.info.backend_pid)


def cost(server, work, *arguments):
    """Milliseconds: of the clock, and of processors, the server's included."""

    def now():
        used = time.process_time() + (sum(server.cpu_times()[:2]) if server else 0)
        return np.array([time.perf_counter(), used]) * 1000

    began = now()
    work(*arguments)
    return now() - began


def times(given, folder):
    rng = np.random.default_rng(1000)
    notes = made_up(rng, 0, given.notes)
    arms, sizes = {}, {}
    for name, arm, size, server in timed_arms(folder, notes):
        arm.fill(notes)
        arms[name], sizes[name] = (arm, server), size()
        print(f"Filled {name}.", flush=True)
    costs = {name: [] for name in arms}
    for text, answer in made_up(rng, given.notes, given.tasks, notes):
        for name, (arm, server) in arms.items():
            costs[name].append(cost(server, arm.task, text, answer, answer.__eq__))
    print(f"{given.notes:,} notes. A task's median ms, its mean processor ms, and MB on disk:")
    for name, (arm, server) in arms.items():
        clock, processor = np.transpose(costs[name])
        line = f"{name:30}{np.median(clock):8.1f}{processor.mean():8.1f}{sizes[name] / 1e6:8.0f}"
        if name.startswith("BoundedStore"):
            line += f"    a rescan takes {cost(server, arm.store.adopt)[1]:.0f} processor ms"
        print(line)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("hits")
    command.add_argument("log", type=Path)
    command.add_argument("--tasks", type=int, default=1_500)
    command.add_argument("--budget", type=int, default=4_800)
    command.set_defaults(run=hits)
    command = commands.add_parser("time")
    command.add_argument("--notes", type=int, default=10_000)
    command.add_argument("--tasks", type=int, default=20)
    command.set_defaults(run=times)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        given.run(given, Path(scratch))
