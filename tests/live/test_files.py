"""A memory's file: copied, moved, read-only, private, and never named by a password."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import traceback
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from live.notes import fill, keys

from overwinter import AgentMemory, OverwinterError
from overwinter.live import reading
from overwinter.live.accounts import accounts

NOBODY = 65534


def open_at(address):
    return AgentMemory(address, 20_000, embedder="lexical")


def on_disk(folder):
    return b"".join(file.read_bytes() for file in folder.iterdir())


def test_between_calls_it_is_one_private_file_and_its_copy_is_whole(on_file, tmp_path):
    written = fill(on_file(1000), 50)
    [file] = tmp_path.iterdir()
    assert not file.stat().st_mode & 0o077
    assert keys(open_at(shutil.copy(file, tmp_path / "backup.db")).notes()) == written


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_an_agent_that_copies_its_own_file_and_is_killed_loses_nothing(tmp_path):
    path = tmp_path / "agent.db"
    if not (child := os.fork()):
        try:
            fill(memory := open_at(path), 10)
            shutil.copy(path, tmp_path / "backup.db")
            read = f"import sqlite3; sqlite3.connect({str(path)!r}).execute('PRAGMA quick_check')"
            subprocess.run([sys.executable, "-c", read], check=True)
            fill(memory, 40, start=10)
        finally:
            os.kill(os.getpid(), signal.SIGKILL)
    os.waitpid(child, 0)
    assert len(open_at(path).notes()) == 50


@pytest.mark.parametrize("put_back", [shutil.copy, shutil.move])
def test_a_running_agent_goes_on_from_a_backup_that_is_put_back(on_file, tmp_path, put_back):
    early = fill(memory := on_file(), 3)
    shutil.copy(tmp_path / "agent.db", tmp_path / "backup.db")
    fill(memory, 3, start=3)
    put_back(tmp_path / "backup.db", tmp_path / "agent.db")
    late = memory.remember("afterwards")
    assert keys(memory.notes()) == keys(on_file().notes()) == [*early, late]


def test_a_file_that_has_gone_is_not_quietly_made_again(on_file, tmp_path):
    memory = on_file()
    (tmp_path / "agent.db").unlink()
    with pytest.raises(OverwinterError, match="moved or deleted"):
        memory.remember("lost")


@contextmanager
def as_an_ordinary_user():
    """Gives a folder. Root may write to anything, so it steps down meanwhile."""
    was_root = os.geteuid() == 0
    if was_root:
        os.setresuid(NOBODY, NOBODY, 0)
    try:
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder)
    finally:
        if was_root:
            os.setresuid(0, 0, 0)


@pytest.mark.parametrize("mode", ["DELETE", "WAL"])  # earlier files have a write-ahead log
@pytest.mark.parametrize("read_only", ["agent.db", "."])
def test_a_read_only_memory_can_be_inspected_and_opens_once_it_is_writable(
    on_file, mode, read_only
):
    fill(on_file(policy=None), 1)  # so that all is imported while this user may read it
    with as_an_ordinary_user() as folder:
        written = fill(open_at(path := folder / "agent.db"), 3)
        with closing(sqlite3.connect(path)) as connection:
            connection.execute(f"PRAGMA journal_mode = {mode}")
        (folder / read_only).chmod(0o500)
        with pytest.raises(OverwinterError, match="read-only"):
            open_at(path)
        with reading.namespaces(str(path)) as found:
            rows = found["default"]
            assert keys(each.note for each in rows.read(lambda: accounts(rows))) == written
        (folder / read_only).chmod(0o700)
        assert keys(open_at(path).notes()) == written
        assert list(folder.iterdir()) == [path]


@pytest.mark.parametrize("key", ["customer-58213", "58213914"])
@pytest.mark.parametrize("later_notes", [0, 40])
def test_forget_leaves_no_key(on_file, tmp_path, key, later_notes):
    memory = on_file(policy=None)
    memory.remember("Lives near the station.", key=key)
    memory.recall("where do they live?")
    fill(memory, later_notes)
    memory.forget(key)
    assert b"58213" not in on_disk(tmp_path)


@pytest.mark.parametrize("was_asked_first", [False, True])
def test_forget_leaves_no_earlier_cue(on_file, tmp_path, was_asked_first):
    cue = "my account is 7731-0042, update it"
    with on_file(policy=None) as memory:
        memory.remember("General advice.", key="general")
        if not was_asked_first:
            memory.remember("First version.", cue=cue, key="account")
        memory.report(memory.recall(cue), helped=["general"])
        if was_asked_first:
            memory.remember("First version.", cue=cue, key="account")
        memory.remember("Second version.", key="account")
        for number in range(60):
            memory.recall(f"query {number}")
    on_file(policy=None).forget("account")
    assert b"7731-0042" not in on_disk(tmp_path)


@pytest.mark.parametrize(
    "address",
    [
        "dbname=agent user=app password=madeup",
        "password=madeup host={}",
        "host={} password=first madeup",
        "Host=db;Username=app;Password=madeup",
        "host={};user=app;password=madeup",
        "host={} dbname=postgresql://app:madeup@/agent",
        "postgresql:///agent&password=madeup?host={}",
        "app:madeup@db:5432/agent",
        "app:madeup@db",
        "postgresql://app:madeup@/agent?host={}",
        "postgresql://app:madeup/99@/agent?host={}",
        "postgresql://app:12/madeup@/agent?host={}",
        "postgresql://app:first@madeup@/agent?host={}",
        "postgresql://app:madeup%zz@/agent?host={}",
        "postgresql:///agent?host={}&password=first&madeup",
        "postgresql+psycopg://app:madeup@/agent",
        " postgresql://app:madeup@/agent",
        Path("postgresql://app:madeup@/agent"),
        b"postgresql://app:madeup@/agent",
    ],
)
def test_an_address_is_never_a_file_name_and_its_password_is_in_no_error(
    address, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PGHOST", str(tmp_path))  # nothing listens there
    with pytest.raises(OverwinterError) as caught:
        open_at(address.format(tmp_path) if isinstance(address, str) else address)
    assert "madeup" not in "".join(traceback.format_exception(caught.value.with_traceback(None)))
    assert not list(tmp_path.iterdir())


def test_a_folder_may_be_named_as_a_keyword_is(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("user=7").mkdir()
    open_at("user=7/agent.db").close()
    assert Path("user=7/agent.db").is_file()


@pytest.mark.parametrize("policy", ["evergreen", "regime_banks"])
def test_a_query_that_a_forgotten_note_quotes_is_erased(on_file, tmp_path, policy):
    memory = on_file(policy=policy)
    other = memory.remember("Ask for the number.")
    memory.report(memory.recall("my number is zq77310042"), helped=[other])
    memory.forget(memory.remember("The guest said: my number is zq77310042."))
    assert b"zq77310042" not in on_disk(tmp_path)


def test_forget_erases_the_tasks_that_asked_for_those_notes_alone(on_file, tmp_path):
    memory, file = on_file(policy=None), tmp_path / "agent.db"
    first, second = (memory.remember(t, metadata={"patient": "Ann Lee"}) for t in ("Nuts.", "Hay."))
    memory.recall("any allergy", where={"patient": "Ann Lee"})
    memory.forget(first)
    assert b"any allergy" in file.read_bytes()
    memory.forget(second)
    assert b"Ann Lee" not in file.read_bytes()
