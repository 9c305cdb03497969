"""A memory in PostgreSQL, which several hosts can share. It needs no extension.

No statement is prepared and no setting outlasts its transaction, so a pooler may stand between.
"""

import re
import threading
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any
from weakref import WeakValueDictionary

from overwinter.errors import OverwinterError
from overwinter.live import limits, tables
from overwinter.live.database import LOGIN, SERVER_SCHEMES, Database
from overwinter.live.forking import PerProcess

try:
    import psycopg
except ImportError as error:
    raise OverwinterError(
        'a postgresql:// address needs a driver: pip install "psycopg[binary]", which is '
        "Overwinter's `postgres` extra."
    ) from error

# The first halves of advisory locks' keys. The namespace is the second.
_TRANSACTION_LOCKS, _LASTING_LOCKS = 0x4F565752, 0x4F565753
_MOST_CONNECTIONS = 8  # for work, and as many for a BoundedStore's locks
_ONE_LOGIN = re.compile(r"\w+://([^@/]*@)?[^@?]*(\?.*)?", re.DOTALL)
# So that a host that has vanished, at either end, is noticed within about a minute.
_PATIENCE = {
    "connect_timeout": 10,
    "keepalives_idle": 20,
    "keepalives_interval": 10,
    "keepalives_count": 3,
    "tcp_user_timeout": 50_000,
}
_SERVERS_PATIENCE = (
    "SET LOCAL tcp_keepalives_idle = 20; SET LOCAL tcp_keepalives_interval = 10; "
    "SET LOCAL tcp_keepalives_count = 3"
)


class _Connection:
    """Connects when it is first used, and again if the server has been away."""

    def __init__(self, parameters: dict[str, Any]) -> None:
        self._parameters: dict[str, Any] = _PATIENCE | parameters | {"client_encoding": "utf8"}
        self.driver: Any = None

    def begin(self, isolation: str) -> None:
        start = (
            f"BEGIN ISOLATION LEVEL {isolation}; "
            f"SET LOCAL lock_timeout = '{limits.WAIT_SECONDS}s'; {_SERVERS_PATIENCE}"
        )
        if self.driver is not None:
            with suppress(psycopg.OperationalError):
                self.driver.execute(start)
                return
            self.close()
        self.driver = psycopg.connect(autocommit=True, prepare_threshold=None, **self._parameters)
        self.driver.execute(start)

    def lock(self, kind: int, number: int) -> None:
        self.driver.execute("SELECT pg_advisory_xact_lock(%s::int, %s::int)", [kind, number])

    def end(self) -> None:
        try:
            if self.driver is not None:
                self.driver.rollback()
        except psycopg.Error:
            self.close()

    def close(self) -> None:
        driver, self.driver = self.driver, None
        if driver is not None:
            with suppress(psycopg.Error):
                driver.close()


class _Pool:
    """A few connections, which all the memories of a process at one address share."""

    def __init__(self, parameters: dict[str, Any]) -> None:
        self._parameters = parameters
        self._idle: PerProcess[list[_Connection]] = PerProcess(list)
        self._places = PerProcess(lambda: threading.Semaphore(_MOST_CONNECTIONS))

    def take(self) -> _Connection:
        self._places().acquire()
        try:
            return self._idle().pop()
        except IndexError:
            return _Connection(self._parameters)

    def give_back(self, connection: _Connection) -> None:
        connection.end()
        self._idle().append(connection)
        self._places().release()

    def __del__(self) -> None:
        for connection in self._idle():
            connection.close()


_pools: "WeakValueDictionary[tuple[str, str], _Pool]" = WeakValueDictionary()


class Postgres(Database):
    failures = (psycopg.Error,)
    sql_words = {"bytes": "BYTEA", "clustered": ""}

    def __init__(self, address: str, inspects: bool) -> None:
        super().__init__()
        parameters = _parameters(address)
        self.name = _name(parameters)
        # Locks have their own, or their holders could leave none for the work itself.
        self._pools = {
            use: _pools.setdefault((address, use), _Pool(parameters)) for use in ("work", "locks")
        }
        self._connection: Any = None  # during a transaction
        try:
            self.transact(lambda: self._prepare(inspects), writes=not inspects)
        except BaseException:
            self.close()
            raise

    def begin(self, *, writes: bool) -> None:
        self._connection = self._pool("work").take()
        # A writer must see what was committed while it waited, whatever the server's default.
        self._connection.begin("READ COMMITTED" if writes else "REPEATABLE READ")

    def lock_space(self, space: int | None) -> None:
        self._connection.lock(_TRANSACTION_LOCKS, space or 0)

    def run(self, statement: str, values: Sequence[Any] = ()) -> list[Any]:
        cursor = self._connection.driver.execute(statement.replace("?", "%s"), values, binary=True)
        rows: list[Any] = cursor.fetchall() if cursor.description else []
        return rows

    def run_many(self, statement: str, rows: Iterable[Sequence[Any]]) -> None:
        self._connection.driver.cursor().executemany(statement.replace("?", "%s"), rows)

    def end(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            self._pool("work").give_back(connection)

    @contextmanager
    def locked(self, name: str) -> Iterator[None]:
        connection = (pool := self._pool("locks")).take()
        try:
            try:
                connection.begin("READ COMMITTED")
                connection.lock(_LASTING_LOCKS, zlib.crc32(ascii(name).encode()) >> 1)
            except psycopg.Error as error:
                raise self.explain(error) from None
            yield
        finally:
            pool.give_back(connection)

    def scrub(self) -> None:
        """Do nothing. Only the server decides how long deleted rows stay in its files."""

    def close(self) -> None:
        self._pools = {}  # the last memory to let go of them closes the connections

    def explain(self, error: Exception) -> OverwinterError:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        is_passing = isinstance(error, psycopg.OperationalError)
        hint = " All earlier calls are safe, and the next one connects again." if is_passing else ""
        return OverwinterError(f"cannot use {self.name}: {cause}.{hint}")

    def _pool(self, use: str) -> _Pool:
        if not self._pools:
            raise OverwinterError(f"{self.name} has been closed.")
        return self._pools[use]

    def _prepare(self, inspects: bool) -> None:
        is_there = self.run(
            "SELECT 1 FROM pg_tables WHERE tablename = 'overwinter_format' "
            "AND schemaname = ANY (current_schemas(false))"
        )
        if inspects and not is_there:
            raise OverwinterError(f"{self.name} holds no AgentMemory.")
        if inspects:
            self.format = self.stored_format()
        elif is_there:
            self.upgrade()
        else:
            tables.create(self)


def _parameters(address: str) -> dict[str, Any]:
    """Parse an address. If that goes wrong, any of its parts may be a piece of the password."""
    parameters = None
    if _ONE_LOGIN.fullmatch(address) or not address.startswith(SERVER_SCHEMES):
        with suppress(psycopg.Error, ValueError):
            parameters = psycopg.conninfo.conninfo_to_dict(address)
    shown = (str((parameters or {}).get(name, "")) for name in ("user", "host", "dbname"))
    port = str((parameters or {}).get("port", ""))
    if parameters is None or any(map(LOGIN.search, shown)) or not re.fullmatch(r"[\d,]*", port):
        raise OverwinterError(
            "the PostgreSQL address cannot be read. In a URL, write a password's @ / ? & and % as "
            "%40 %2F %3F %26 and %25. With keywords, put a value that has spaces in single quotes."
        )
    return parameters


def _name(parameters: dict[str, Any]) -> str:
    user, host, port, database = (parameters.get(n, "") for n in ("user", "host", "port", "dbname"))
    login = f"{user}:***@" if "password" in parameters else f"{user}@" if user else ""
    place, query = ("", f"?host={host}") if host.startswith("/") else (host, "")
    return f"postgresql://{login}{place}{f':{port}' if port else ''}/{database}{query}"
