"""A memory in PostgreSQL, which several hosts can share. It needs no extension."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from overwinter.errors import OverwinterError
from overwinter.live import limits
from overwinter.live.database import Database

try:
    import psycopg
except ImportError as error:
    raise OverwinterError(
        'a postgresql:// address needs a driver: pip install "psycopg[binary]", which is '
        "Overwinter's `postgres` extra."
    ) from error

_LOCKS = 0x4F565752  # the first half of each advisory lock's key; the namespace is the second
_PASSWORD = re.compile(r"://[^:/@]*:(.*)@|password=([^&]*)")
# So that a host that has vanished, at either end, is noticed within about a minute.
_PATIENCE = {
    "connect_timeout": 10,
    "keepalives_idle": 20,
    "keepalives_interval": 10,
    "keepalives_count": 3,
    "tcp_user_timeout": 50_000,
}


class Postgres(Database):
    failures = (psycopg.Error,)

    def __init__(self, address: str, create: bool) -> None:
        super().__init__()
        self._address = address
        self.name = self._without_password(address)
        self._connection: Any = None
        try:
            self.begin()
            if not self.run(
                "SELECT 1 FROM pg_tables WHERE tablename = 'overwinter_format' "
                "AND schemaname = ANY (current_schemas(false))"
            ):
                if not create:
                    raise OverwinterError(f"{self.name} holds no AgentMemory.")
                self.create_tables(bytes="BYTEA", clustered="")
            self.check_format()
            self.commit()
        except BaseException as error:
            self.close()
            if isinstance(error, psycopg.Error):
                raise self.explain(error) from None
            raise

    def _connect(self) -> None:
        given: dict[str, Any] = _PATIENCE | psycopg.conninfo.conninfo_to_dict(self._address)
        self._process = os.getpid()
        self._connection = psycopg.connect(autocommit=True, **given)
        self._connection.execute(
            f"SET lock_timeout = '{limits.WAIT_SECONDS}s'; SET tcp_keepalives_idle = 20; "
            "SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3"
        )

    def begin(self, space: int | None = None, *, writes: bool = True) -> None:
        # A writer must see what was committed while it waited, whatever the server's default.
        start = f"BEGIN ISOLATION LEVEL {'READ COMMITTED' if writes else 'REPEATABLE READ'}"
        try:
            if self._connection is None or self._process != os.getpid():
                self._connect()
            self._connection.execute(start)
        except psycopg.OperationalError:
            if self._connection is None:
                raise
            self.close()  # the server may have come back since this connection was made
            self._connect()
            self._connection.execute(start)
        if writes:
            self.run("SELECT pg_advisory_xact_lock(?::int, ?::int)", [_LOCKS, space or 0])

    def run(self, statement: str, values: Sequence[Any] = ()) -> list[Any]:
        cursor = self._connection.execute(statement.replace("?", "%s"), values, binary=True)
        rows: list[Any] = cursor.fetchall() if cursor.description else []
        return rows

    def run_many(self, statement: str, rows: Iterable[Sequence[Any]]) -> None:
        self._connection.cursor().executemany(statement.replace("?", "%s"), rows)

    def rollback(self) -> None:
        try:
            if self._connection is not None:
                self._connection.rollback()
        except psycopg.Error:
            self.close()

    def scrub(self) -> None:
        """Do nothing.

        Only the server decides how long deleted rows stay in its files and backups.
        """

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None and self._process == os.getpid():
            with suppress(psycopg.Error):
                connection.close()

    def explain(self, error: Exception) -> OverwinterError:
        cause = self._without_password(str(error).strip().partition("\n")[0]).rstrip(".")
        is_passing = isinstance(error, psycopg.OperationalError)
        hint = " All earlier calls are safe, and the next one connects again." * is_passing
        return OverwinterError(f"cannot use {self.name}: {cause}.{hint}")

    def _without_password(self, text: str) -> str:
        for match in _PASSWORD.finditer(self._address):
            for password in filter(None, match.groups()):
                for before in (":", "password=", '"'):
                    for spelling in (password, unquote(password)):
                        text = text.replace(before + spelling, before + "***")
        return text
