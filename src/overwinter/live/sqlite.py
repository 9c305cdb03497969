"""A memory in one SQLite file, which the processes of one machine can share."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakSet

from overwinter.errors import OverwinterError
from overwinter.live import limits
from overwinter.live.database import Address, Database

PRAGMAS = (
    "synchronous = FULL",  # a call that returned also survives a power cut
    "secure_delete = ON",
    "journal_size_limit = 8000000",
)
_files: "WeakSet[Sqlite]" = WeakSet()
_paused: "list[Sqlite]" = []
_registering = threading.RLock()


class Sqlite(Database):
    failures = (sqlite3.Error,)

    def __init__(self, path: Address, create: bool) -> None:
        super().__init__()
        self.name = "the memory" if path is None else os.fspath(path)
        self._path = None if path is None else Path(path).expanduser().absolute()
        if self._path and not create and not self._path.is_file():
            raise OverwinterError(f"there is no file {self.name}.")
        self._is_connected = False
        if self._path:
            with _registering:
                _files.add(self)
        try:
            try:
                with self.lock:
                    self._connect()
                    self._prepare(create)
            except BaseException:
                self.close()
                raise
        except (sqlite3.Error, OSError, ValueError) as error:
            raise self.explain(error) from None

    def _connect(self) -> None:
        self._connection = sqlite3.connect(
            self._path or ":memory:",
            timeout=limits.WAIT_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        self._is_connected = True
        self._connection.text_factory = partial(str, encoding="utf-8", errors="replace")
        for pragma in PRAGMAS:
            self.run(f"PRAGMA {pragma}")

    def _prepare(self, create: bool) -> None:
        """Create the tables, or check them. A foreign or newer file is never written to."""
        if create and not self._tables():
            self._use_wal()
            self.begin()
            if not self._tables():
                self.create_tables(bytes="BLOB", clustered="WITHOUT ROWID")
            self.commit()
        if "overwinter_format" not in self._tables():
            raise OverwinterError(f"{self.name} is not the file of an AgentMemory.")
        self.check_format()
        if create:
            self._use_wal()

    def _tables(self) -> list[str]:
        return [name for (name,) in self.run("SELECT name FROM sqlite_master")]

    def _use_wal(self) -> None:
        """Switch to write-ahead logging, with retries, since SQLite does not wait for this lock."""
        deadline = time.monotonic() + limits.WAIT_SECONDS
        while True:
            try:
                self.run("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if "BUSY" not in error.sqlite_errorname or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    def begin(self, space: int | None = None, *, writes: bool = True) -> None:
        if not self._is_connected:
            self._connect()
        self._connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")

    def run(self, statement: str, values: Sequence[Any] = ()) -> list[Any]:
        return self._connection.execute(statement, values).fetchall()

    def run_many(self, statement: str, rows: Iterable[Sequence[Any]]) -> None:
        self._connection.executemany(statement, rows)

    def rollback(self) -> None:
        with suppress(sqlite3.Error):
            self._connection.rollback()

    def scrub(self) -> None:
        """Rewrite the file and empty the write-ahead log.

        Even with `secure_delete`, a row that has moved between pages can leave a copy behind.
        """
        if not self._path:
            return
        deadline = time.monotonic() + limits.WAIT_SECONDS
        try:
            self.run("VACUUM")
            while self.run("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
                if time.monotonic() > deadline:
                    raise sqlite3.OperationalError("another program is reading it")
                time.sleep(0.01)
        except sqlite3.Error as error:
            raise OverwinterError(
                f"the note is forgotten, but copies of its text may remain in {self.name}: "
                f"{error}. Call `forget` again later."
            ) from None

    def close(self) -> None:
        if self._is_connected:
            self._is_connected = False
            self._connection.close()

    def explain(self, error: Exception) -> OverwinterError:
        code = getattr(error, "sqlite_errorname", "")
        if "NOTADB" in code:
            return OverwinterError(f"{self.name} is not the file of an AgentMemory, or is damaged.")
        is_unreadable = isinstance(error, UnicodeDecodeError)  # even SQLite's message about it
        if is_unreadable or "CORRUPT" in code or "CONSTRAINT" in code or code == "SQLITE_ERROR":
            return self.damaged(error)
        if "BUSY" in code:
            cause = f"another program has kept it locked for {limits.WAIT_SECONDS} seconds"
        elif "FULL" in code or "IOERR" in code:
            cause = f"{error}. Is the disk full? All earlier calls are safe"
        elif "CANTOPEN" in code and self._path and not self._path.parent.is_dir():
            cause = f"there is no folder {self._path.parent}"
        elif "CANTOPEN" in code and self._path and self._path.is_dir():
            cause = "it is a folder"
        else:
            cause = str(error)
        return OverwinterError(f"cannot use {self.name}: {cause}.")


def _before_fork() -> None:
    """Close the connections before a fork. Each side reconnects at its next call.

    Otherwise the child would take its parent's file locks for its own, and lose writes.
    """
    _registering.acquire()
    _paused.extend(_files)
    for database in _paused:
        database.lock.acquire()
        if database._is_connected and not database._connection.in_transaction:
            database.close()


def _after_fork() -> None:
    while _paused:
        _paused.pop().lock.release()
    _registering.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork
    )
