"""After each fault no call that returned is lost, the budget holds, and the error is clear."""

import math
import multiprocessing
import os
import random
import resource
import signal
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from itertools import count

import pytest
from support import ROOT

from overwinter import AgentMemory, OverwinterError
from overwinter.live import limits, sqlite
from overwinter.live.choosing import DEFAULT_POLICY

BUDGET = 120
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
processes = multiprocessing.get_context("fork")


def open_at(address):
    return AgentMemory(address, BUDGET, embedder="lexical")


def task(memory, name):
    recall = memory.recall(f"ticket {name}")
    memory.report(recall, helped=recall.notes[: len(name) % 2])
    return memory.remember(f"fix {name}", cue=f"ticket {name}", key=name)


def check_whole(memory, written):
    stored = {note.key: note.text for note in memory.notes() + memory.archived()}
    assert {key: stored.get(key) for key in written} == {key: f"fix {key}" for key in written}
    assert 0 < memory.tokens <= BUDGET


def agent(address, names, pipe):
    with open_at(address) as memory:
        for name in names:
            pipe.send(task(memory, name))
            assert memory.tokens <= BUDGET


def started(target, *arguments):
    """The process, and what it sends until it ends."""
    ours, theirs = processes.Pipe(duplex=False)
    process = processes.Process(target=target, args=(*arguments, theirs), daemon=True)
    process.start()
    theirs.close()

    def sent():
        with ours:
            while ours.poll(120):
                try:
                    yield ours.recv()
                except EOFError:
                    break
        process.join(120)

    return process, sent()


def test_kill_9_at_random_moments(address, monkeypatch):
    monkeypatch.setattr(limits, "CHECKPOINT_EVERY", 7)  # so that many kills fall in one
    draws, written = random.Random(0), []
    for life in range(12):
        process, sent = started(agent, address, (f"{life}-{n}" for n in count()))
        if life % 4:  # and otherwise it may be killed as it opens
            written.append(next(sent))
        time.sleep(draws.uniform(0, 0.03))
        process.kill()
        written += sent
        assert process.exitcode == -signal.SIGKILL
    with open_at(address) as memory:
        check_whole(memory, written)


def test_eight_processes_on_one_new_database(address, monkeypatch):
    monkeypatch.setattr(limits, "CHECKPOINT_EVERY", 50)
    running = [started(agent, address, [f"{p}-{n}" for n in range(15)]) for p in range(8)]
    written = [key for _, sent in running for key in sent]
    assert ([process.exitcode for process, _ in running], len(written)) == ([0] * 8, 120)
    with open_at(address) as memory:
        check_whole(memory, written)
        assert memory.recall("next").task >= 120


def test_a_child_goes_on_with_a_memory_that_its_parent_has_closed(address):
    def child(pipe):
        pipe.send(task(memory, "before"))
        is_closed.wait(60)
        pipe.send(task(memory, "after"))

    is_closed = processes.Event()
    with open_at(address) as memory:
        written = [task(memory, "parent")]
        _, sent = started(child)
        written += [next(sent), task(memory, "later")]
    is_closed.set()
    written += sent
    assert len(written) == 4
    with open_at(address) as memory:
        check_whole(memory, written)


def until_full(memory):
    written = []
    for n in range(5000):
        try:
            written.append(task(memory, str(n)))
        except OverwinterError as error:
            return written, str(error)
    raise AssertionError("the disk never filled")


def test_a_disk_that_refuses_writes_and_then_has_room(tmp_path):
    def run(pipe):
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        memory, most = open_at(tmp_path / "agent.db"), resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (700_000, most[1]))
        written, said = until_full(memory)
        check_whole(memory, written)
        resource.setrlimit(resource.RLIMIT_FSIZE, most)
        pipe.send(([*written, task(memory, "after")], said))
        os._exit(0)

    [(written, said)] = started(run)[1]
    assert "Is the disk full?" in said
    with open_at(tmp_path / "agent.db") as memory:
        check_whole(memory, written)


def test_a_full_database_can_still_be_read(on_file, monkeypatch):
    monkeypatch.setattr(limits, "CHECKPOINT_EVERY", 1)  # so one is due when it fills
    memory = on_file(BUDGET, policy=DEFAULT_POLICY)
    monkeypatch.setattr(sqlite, "PRAGMAS", (*sqlite.PRAGMAS, "max_page_count = 70"))
    written, said = until_full(memory)
    assert "agent.db: database or disk is full" in said
    check_whole(memory, written)
    check_whole(on_file(BUDGET, policy=DEFAULT_POLICY), written)


def test_a_lock_that_another_program_holds(on_file, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WAIT_SECONDS", 0.05)
    memory = on_file()
    with closing(sqlite3.connect(tmp_path / "agent.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(OverwinterError, match="kept it locked"):
            memory.remember("lost")
        other.execute("ROLLBACK")
        key = task(memory, "a")
        other.execute("BEGIN")
        other.execute("SELECT * FROM overwinter_notes").fetchall()
        with pytest.raises(OverwinterError, match="kept it locked"):
            memory.forget(key)
    assert [note.key for note in memory.notes()] == [key]


@pytest.mark.parametrize(
    ("given", "said"),
    [
        (lambda: 1 / 0, "the embedder embed failed: ZeroDivisionError"),
        (lambda: [[math.nan, 1]], "not finite"),
        (lambda: [[0, 0]], "only zeros"),
        (lambda: [[1, 2, 3]], "a vector of 3 numbers, and those in .* have 2"),
        (lambda: None, "one row of numbers for each text"),
    ],
)
def test_an_embedder_that_goes_wrong(on_file, given, said):
    def embed(texts):
        return given() if texts == ["bad"] else [[1, len(text)] for text in texts]

    memory = on_file(embedder=embed)
    written = [task(memory, "a")]
    for call in (memory.recall, memory.remember):
        with pytest.raises(OverwinterError, match=said):
            call("bad")
    check_whole(memory, [*written, task(memory, "b")])
    assert len(memory.notes()) == 2


def run_sql(statement):
    def spoil(path):
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            connection.execute(statement)

    return spoil


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (run_sql("UPDATE overwinter_format SET version = 3"), "newer Overwinter"),
        (run_sql("DROP TABLE overwinter_format"), "not the file of an AgentMemory"),
        (run_sql("DROP TABLE overwinter_notes"), "is damaged"),
        (run_sql("UPDATE overwinter_notes SET vector = x'00'"), "is damaged"),
        (run_sql("UPDATE overwinter_notes SET text = CAST('fix b' AS BLOB)"), "is damaged"),
        (run_sql("UPDATE overwinter_spaces SET settings = '{'"), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "is damaged"),
        (lambda path: path.write_text("text,answer\n" * 100), "not the file of an AgentMemory"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_and_left_alone(tmp_path, spoil, said):
    with open_at(path := tmp_path / "agent.db") as memory:
        task(memory, "a")
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(OverwinterError, match=f"agent.db .*{said}"):
        open_at(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("place", "said"),
    [("{}/none/agent.db", "there is no folder"), ("{}", "it is a folder"), ("a://b", "not a://")],
)
def test_a_place_where_no_memory_can_be(tmp_path, place, said):
    with pytest.raises(OverwinterError, match=said):
        open_at(place.format(tmp_path))


@pytest.mark.integration
def test_a_server_that_goes_away_and_comes_back(postgres):
    def server(command):
        return subprocess.check_output([ROOT / ".ci/postgres", command, folder], text=True).strip()

    with tempfile.TemporaryDirectory() as folder:  # a server of its own, since others use the first
        address = server("start").replace("postgres@", "postgres:hunter2@")
        try:
            memory, idle = open_at(address), open_at(address)
            written = [task(memory, str(n)) for n in range(30)]
        finally:
            server("stop")
        for call in (lambda: memory.recall("a"), memory.notes, lambda: open_at(address)):
            with pytest.raises(
                OverwinterError, match=r"cannot use postgresql://postgres:\*\*\*@"
            ) as error:
                call()
            assert "hunter2" not in str(error.value)
        server("start")
        try:
            check_whole(memory, [*written, task(memory, "back"), task(idle, "never noticed")])
        finally:
            server("stop")
