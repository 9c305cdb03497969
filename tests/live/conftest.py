import pytest

from overwinter import AgentMemory
from overwinter.live import sqlite


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch):
    """That matters only in a power cut, and would take most of these tests' time."""
    monkeypatch.setattr(sqlite, "PRAGMAS", (*sqlite.PRAGMAS, "synchronous = OFF"))


@pytest.fixture(autouse=True)
def _every_statement_holds_the_lock(monkeypatch):
    """Threads share a connection, and a statement without the lock can spoil another's
    transaction. That seldom shows, so it is made to."""

    def checked(method):
        def run(self, statement, *values):
            assert self.lock._is_owned(), statement
            return method(self, statement, *values)

        return run

    for name in "run", "run_many":
        monkeypatch.setattr(sqlite.Sqlite, name, checked(getattr(sqlite.Sqlite, name)))


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.integration)])
def address(request, tmp_path):
    is_file = request.param == "sqlite"
    return str(tmp_path / "agent.db") if is_file else request.getfixturevalue("postgres")


def _opener(address):
    opened = []

    def open_memory(budget=100, **options):
        options = {"policy": "lru", "embedder": "lexical"} | options
        opened.append(AgentMemory(address, budget, **options))
        return opened[-1]

    yield open_memory
    for memory in opened:
        memory.close()


@pytest.fixture
def opened(address):
    """Opens the test's memory, once on each database."""
    yield from _opener(address)


@pytest.fixture
def on_file(tmp_path):
    """Opens `agent.db` in the test's folder."""
    yield from _opener(tmp_path / "agent.db")
