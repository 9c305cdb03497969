"""What a memory needs of a database, and the tables that it keeps there."""

import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from overwinter.errors import OverwinterError

FORMAT = 1
T = TypeVar("T")

# Notes and the journal are the user's data. Steps and states only save the policy from starting
# again from the notes.
TABLES = """
CREATE TABLE overwinter_format (version BIGINT NOT NULL);
CREATE TABLE overwinter_spaces (
    space BIGINT PRIMARY KEY, name {bytes} NOT NULL UNIQUE, settings TEXT NOT NULL);
CREATE TABLE overwinter_notes (
    space BIGINT NOT NULL, id BIGINT NOT NULL, key {bytes} NOT NULL, state TEXT NOT NULL,
    reason TEXT NOT NULL, kind TEXT NOT NULL, label BIGINT NOT NULL, size BIGINT NOT NULL,
    written_task BIGINT NOT NULL, written_time DOUBLE PRECISION NOT NULL,
    used_task BIGINT NOT NULL, used_time DOUBLE PRECISION, uses BIGINT NOT NULL,
    helps BIGINT NOT NULL, helped_time DOUBLE PRECISION, moved_step BIGINT NOT NULL,
    moved_time DOUBLE PRECISION NOT NULL, tokens BIGINT NOT NULL, text_tokens BIGINT NOT NULL,
    entry_key BIGINT NOT NULL, checksum BIGINT NOT NULL, text {bytes} NOT NULL, cue {bytes},
    vector {bytes} NOT NULL, PRIMARY KEY (space, id));
CREATE INDEX overwinter_keys ON overwinter_notes (space, key);
CREATE TABLE overwinter_journal (
    space BIGINT NOT NULL, task BIGINT NOT NULL, note BIGINT NOT NULL, key {bytes} NOT NULL,
    time DOUBLE PRECISION NOT NULL, watching BIGINT NOT NULL, query {bytes} NOT NULL,
    answer {bytes} NOT NULL, PRIMARY KEY (space, task, note)) {clustered};
CREATE TABLE overwinter_steps (
    space BIGINT NOT NULL, step BIGINT NOT NULL, tasks BIGINT NOT NULL, notes BIGINT NOT NULL,
    call TEXT NOT NULL, vector {bytes}, PRIMARY KEY (space, step));
CREATE TABLE overwinter_states (
    space BIGINT NOT NULL, part BIGINT NOT NULL, checksum BIGINT NOT NULL,
    content {bytes} NOT NULL, PRIMARY KEY (space, part))
"""


class Database(ABC):
    """One connection. Statements mark their values with `?`."""

    name: str  # for messages, so with no password
    failures: tuple[type[Exception], ...]  # what the driver raises

    def __init__(self) -> None:
        self.lock = threading.RLock()  # held for the whole of a transaction

    def transact(
        self, work: Callable[[], T], space: int | None = None, *, writes: bool = True
    ) -> T:
        """Run `work` in a transaction, so that all of it is committed or none."""
        with self.lock:
            try:
                self.begin(space, writes=writes)
                result = work()
                self.commit()
            except BaseException as error:
                self.rollback()
                if isinstance(error, self.failures):
                    raise self.explain(error) from None
                raise
            return result

    @abstractmethod
    def begin(self, space: int | None = None, *, writes: bool = True) -> None:
        """Begin a transaction, connecting first if need be.

        A writer waits for the lock on `space`, or with no space for the lock on creating one.
        """

    @abstractmethod
    def run(self, statement: str, values: Sequence[Any] = ()) -> list[Any]: ...

    @abstractmethod
    def run_many(self, statement: str, rows: Iterable[Sequence[Any]]) -> None: ...

    @abstractmethod
    def rollback(self) -> None:
        """Roll the transaction back. This never raises."""

    @abstractmethod
    def scrub(self) -> None:
        """Clear away the copies of deleted rows, as far as a client can."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def explain(self, error: Exception) -> OverwinterError: ...

    def commit(self) -> None:
        self.run("COMMIT")

    def create_tables(self, **words: str) -> None:
        for statement in TABLES.format(**words).split(";"):
            self.run(statement)
        self.run("INSERT INTO overwinter_format VALUES (?)", [FORMAT])

    def check_format(self) -> None:
        match self.run("SELECT version FROM overwinter_format"):
            case [(int(version),)] if version > FORMAT:
                raise OverwinterError(
                    f"{self.name} was written by a newer Overwinter (format {version}, and this "
                    f"one reads up to {FORMAT}). Upgrade to open it."
                )
            case found if found != [(FORMAT,)]:
                raise self.damaged("it has no version")

    def damaged(self, cause: object) -> OverwinterError:
        return OverwinterError(
            f"{self.name} is damaged ({cause}). It was left as it is: restore it from a backup."
        )


Address = str | os.PathLike[str] | None


def is_server(address: Address) -> bool:
    return isinstance(address, str) and address.startswith(("postgresql://", "postgres://"))


def connect(address: Address, *, create: bool = True) -> Database:
    """Open the database at an address. None gives one in RAM."""
    if is_server(address):
        from overwinter.live.postgres import Postgres

        return Postgres(str(address), create)
    from overwinter.live.sqlite import Sqlite

    if not isinstance(address, str | os.PathLike | None) or address == "":
        raise OverwinterError(
            f"give a file's path or a postgresql:// address, not {address!r:.60}."
        )
    if isinstance(address, str) and "://" in address:
        scheme = address.partition("://")[0]
        raise OverwinterError(f"give a file's path or a postgresql:// address, not {scheme}://.")
    return Sqlite(None if address == ":memory:" else address, create)
