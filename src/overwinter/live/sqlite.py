"""A memory in one SQLite file, which the processes of one machine can share.

Between calls the file is whole and closed: it has no write-ahead log, and each transaction has a
connection of its own. So it can be copied, moved or restored by any means, even by its own agent.
"""

import os
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from overwinter.errors import OverwinterError
from overwinter.files import digest
from overwinter.live import limits, tables
from overwinter.live.database import Database

PRAGMAS = (
    "synchronous = EXTRA",  # a call that returned also survives a power cut
    "secure_delete = ON",
)
SIDE_FILES = ("-journal", "-wal", "-shm")
_PRIVATE = 0o600


class Sqlite(Database):
    failures = (sqlite3.Error, OSError, UnicodeDecodeError)
    sql_words = {"bytes": "BLOB", "clustered": "WITHOUT ROWID"}

    def __init__(self, path: str | None, inspects: bool) -> None:
        super().__init__()
        self.name = "the memory" if path is None else path
        self.is_stored = path is not None
        self._connection: sqlite3.Connection | None = None
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        try:
            self._path = None if path is None else Path(path).expanduser().resolve()
            with self.lock:
                if inspects:
                    self._open_to_inspect()
                else:
                    self._open()
        except (*self.failures, ValueError) as error:
            raise self.explain(error) from None

    def begin(self, *, writes: bool) -> None:
        self._connection = self._connection or self._connect()
        self.run("BEGIN IMMEDIATE" if writes else "BEGIN")

    def lock_space(self, space: int | None) -> None:
        """Do nothing, since a writer has locked the whole file."""

    def run(self, statement: str, values: Sequence[Any] = ()) -> list[Any]:
        assert self._connection
        return self._connection.execute(statement, values).fetchall()

    def run_many(self, statement: str, rows: Iterable[Sequence[Any]]) -> None:
        assert self._connection
        self._connection.executemany(statement, rows)

    def end(self) -> None:
        if self._connection:
            with suppress(sqlite3.Error):
                self._connection.rollback()
            if self._path:
                self._connection.close()
                self._connection = None

    @contextmanager
    def locked(self, name: str) -> Iterator[None]:
        """Lock a file that exists only meanwhile. With no path, a user's processes share it."""
        import fcntl  # here, since nothing else needs a Unix

        base = self._path or Path(tempfile.gettempdir(), f"overwinter-{os.getuid()}")
        path = Path(f"{base}-lock-{digest(ascii(name))[:12]}")
        while True:
            file = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, _PRIVATE)
            try:
                fcntl.flock(file, fcntl.LOCK_EX)
                if os.fstat(file).st_nlink:  # or else its last holder has deleted it
                    try:
                        yield
                    finally:
                        path.unlink(missing_ok=True)
                    return
            finally:
                fcntl.flock(file, fcntl.LOCK_UN)  # closing is not enough if a child has it too
                os.close(file)

    def scrub(self) -> None:
        """Rewrite the file. Even with `secure_delete`, a row that has moved can leave a copy."""
        if not self._path:
            return
        try:
            with closing(self._connect()) as connection:
                connection.execute("VACUUM")
        except sqlite3.Error as error:
            raise OverwinterError(
                f"the note is forgotten, but copies of its text may remain in {self.name}: "
                f"{error}. Call `forget` again later."
            ) from None

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None
        if self._scratch:
            self._scratch.cleanup()

    def explain(self, error: Exception) -> OverwinterError:
        code, path = getattr(error, "sqlite_errorname", ""), getattr(self, "_path", None)
        if "NOTADB" in code:
            return OverwinterError(f"{self.name} is not the file of an AgentMemory, or is damaged.")
        is_unreadable = isinstance(error, UnicodeDecodeError)  # even SQLite's message about it
        if is_unreadable or "CORRUPT" in code or "CONSTRAINT" in code or code == "SQLITE_ERROR":
            return self.damaged(error)
        if "BUSY" in code:
            cause = f"another program has kept it locked for {limits.WAIT_SECONDS} seconds"
        elif "FULL" in code or "IOERR" in code:
            cause = f"{error}. Is the disk full? All earlier calls are safe"
        elif path and not path.parent.is_dir():
            cause = f"there is no folder {path.parent}"
        elif path and path.is_dir():
            cause = "it is a folder"
        elif path and "CANTOPEN" in code and not path.exists():
            cause = "it has been moved or deleted"
        else:
            cause = getattr(error, "strerror", None) or str(error)
        return OverwinterError(f"cannot use {self.name}: {cause}.")

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            f"{self._path.as_uri()}?mode=rw" if self._path else ":memory:",  # so never created
            uri=True,
            timeout=limits.WAIT_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        connection.text_factory = partial(str, encoding="utf-8", errors="replace")
        for pragma in PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")
        return connection

    def _open(self) -> None:
        """Create the tables, or upgrade them. A foreign or newer file is never written to."""
        if path := self._path:
            with suppress(FileExistsError):
                os.close(os.open(path, os.O_CREAT | os.O_EXCL, _PRIVATE))
            if path.is_file() and not _is_writable(path):
                raise OverwinterError(f"cannot use {self.name}: it or its folder is read-only.")
            for side in _side_files(path):  # reading a read-only file leaves read-only ones
                if not os.access(side, os.W_OK):
                    side.chmod(path.stat().st_mode)
        if self.transact(self._tables, writes=False):
            self.transact(self._check, writes=False)
            self._leave_wal()
        self.transact(lambda: self.upgrade() if self._tables() else tables.create(self))

    def _open_to_inspect(self) -> None:
        if not self._path or not self._path.is_file():
            raise OverwinterError(f"there is no file {self.name}.")
        if not _is_writable(self._path) and _has_wal(self._path):
            # SQLite reads such a file only through side files, which it must be able to write.
            self._scratch = tempfile.TemporaryDirectory()
            for file in (self._path, *_side_files(self._path)):
                shutil.copyfile(file, Path(self._scratch.name, file.name))
            self._path = Path(self._scratch.name, self._path.name)
        self.format = self.transact(self._check, writes=False)

    def _tables(self) -> list[str]:
        return [name for (name,) in self.run("SELECT name FROM sqlite_master")]

    def _check(self) -> int:
        if "overwinter_format" not in self._tables():
            raise OverwinterError(f"{self.name} is not the file of an AgentMemory.")
        return self.stored_format()

    def _leave_wal(self) -> None:
        """Fold any write-ahead log into the file. SQLite does not wait for the lock that needs."""
        deadline = time.monotonic() + limits.WAIT_SECONDS
        while self._path:
            try:
                with closing(self._connect()) as connection:
                    connection.execute("PRAGMA journal_mode = DELETE")
                return
            except sqlite3.OperationalError as error:
                if "BUSY" not in error.sqlite_errorname or time.monotonic() > deadline:
                    raise
            time.sleep(0.01)


def _side_files(path: Path) -> list[Path]:
    return [side for ending in SIDE_FILES if (side := Path(f"{path}{ending}")).exists()]


def _is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)


def _has_wal(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(19)[18:] == b"\2"  # the header's "write version"
