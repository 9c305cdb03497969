"""What a memory needs of a database, and which one an address names."""

import os
import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, TypeVar
from weakref import WeakSet

from overwinter.errors import OverwinterError
from overwinter.live import tables

T = TypeVar("T")
Address = str | os.PathLike[str] | None

SERVER_SCHEMES = ("postgresql://", "postgres://")
_KEYWORDS = re.compile(
    r"(?i)(^|[\s;])(host|hostaddr|port|dbname|database|user|password|pwd|service|sslmode)\s*="
)
LOGIN = re.compile(r"(?i)://|\b(password|pwd)\s*=|^[^/\\:]+:[^/\\].*@")  # may have a password
_SCHEME = re.compile(r"(?i)\s*([\w+.:-]+?://|(jdbc:)?postgres[\w+]*:)")


class Database(ABC):
    """Runs one transaction at a time. Statements mark their values with `?`."""

    name: str  # for messages, so with no password
    failures: tuple[type[Exception], ...]  # what the driver raises
    sql_words: Mapping[str, str]  # for the statements that make tables
    is_stored = True  # and not only in RAM
    format = tables.FORMAT  # an earlier one, in a database that is only inspected

    def __init__(self) -> None:
        self.lock = threading.RLock()  # held for the whole of a transaction
        self._is_in_transaction = False
        with _registering:
            _databases.add(self)

    def transact(
        self, work: Callable[[], T], space: int | None = None, *, writes: bool = True
    ) -> T:
        """Run `work` in a transaction, so that all of it is committed or none.

        Inside another transaction, it becomes part of that one.
        """
        with self.lock:
            if self._is_in_transaction:
                if writes:
                    self.lock_space(space)
                return work()
            try:
                self._is_in_transaction = True
                self.begin(writes=writes)
                if writes:
                    self.lock_space(space)
                result = work()
                self.run("COMMIT")
            except self.failures as error:
                raise self.explain(error) from None
            finally:
                self._is_in_transaction = False
                self.end()
            return result

    @abstractmethod
    def begin(self, *, writes: bool) -> None: ...

    @abstractmethod
    def lock_space(self, space: int | None) -> None:
        """Wait for the lock on `space`, or with no space for the lock on creating one."""

    @abstractmethod
    def run(self, statement: str, values: Sequence[Any] = ()) -> list[Any]: ...

    @abstractmethod
    def run_many(self, statement: str, rows: Iterable[Sequence[Any]]) -> None: ...

    @abstractmethod
    def end(self) -> None:
        """Roll back whatever was not committed. This never raises."""

    @abstractmethod
    def locked(self, name: str) -> AbstractContextManager[None]:
        """A lock among all that share the database, which outlasts transactions. Hold only one."""

    @abstractmethod
    def scrub(self) -> None:
        """Clear away the copies of deleted rows, as far as a client can."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def explain(self, error: Exception) -> OverwinterError: ...

    def stored_format(self) -> int:
        match self.run("SELECT version FROM overwinter_format"):
            case [(int(version),)] if version > tables.FORMAT:
                raise OverwinterError(
                    f"{self.name} was written by a newer Overwinter (format {version}, and this "
                    f"one reads up to {tables.FORMAT}). Upgrade to open it."
                )
            case [(int(version),)] if version >= 1:
                return version
        raise self.damaged("it has no version")

    def upgrade(self) -> None:
        if self.stored_format() < tables.FORMAT:
            try:
                tables.upgrade(self)
            except (ValueError, TypeError, AttributeError):
                raise self.damaged("a note or a namespace's settings cannot be read") from None

    def damaged(self, cause: object) -> OverwinterError:
        return OverwinterError(
            f"{self.name} is damaged ({cause}). It was left as it is: restore it from a backup."
        )


def is_server(address: Address) -> bool:
    """Whether it is one of PostgreSQL's two forms, as a URL or as keywords."""
    if not isinstance(address, str):
        return False
    return address.startswith(SERVER_SCHEMES) or bool(
        _KEYWORDS.search(address) and _is_pair(address)
    )


def connect(address: Address, *, inspects: bool = False) -> Database:
    """Open the database at an address. None gives one in RAM.

    One that is only inspected is neither created nor upgraded. No message quotes an address that
    could have a password.
    """
    if is_server(address):
        from overwinter.live.postgres import Postgres

        return Postgres(str(address), inspects)
    from overwinter.live.sqlite import Sqlite

    if address in (None, ":memory:"):
        return Sqlite(None, inspects)
    wanted = "give a file's path, or a postgresql:// address as a string"
    if not isinstance(address, str | os.PathLike) or not (path := os.fspath(address)):
        raise OverwinterError(
            f"{wanted}, not {'an empty one' if address == '' else type(address)}."
        )
    if scheme := _SCHEME.match(path):
        raise OverwinterError(f"{wanted}, not {scheme[0]}.")
    if LOGIN.search(path):
        raise OverwinterError(f"{wanted}. This looks like neither.")
    return Sqlite(path, inspects)


def _is_pair(address: str) -> bool:
    """Whether it starts as `keyword=value`, and is no path through a folder such as `user=7`."""
    return bool(re.match(r"\s*\w+\s*=(\s*/|[^/\s]*(\s|$))", address))


_databases: "WeakSet[Database]" = WeakSet()
_paused: list[Database] = []
_registering = threading.RLock()


def _before_fork() -> None:
    """Wait for all transactions, so that the child gets none half done, and no lock held."""
    _registering.acquire()
    _paused.extend(_databases)
    for database in _paused:
        database.lock.acquire()


def _after_fork() -> None:
    while _paused:
        _paused.pop().lock.release()
    _registering.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork
    )
