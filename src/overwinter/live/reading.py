"""Read a stored memory from outside its agent: no policy or embedder runs, and no row changes."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from overwinter.errors import OverwinterError, unknown
from overwinter.live import choosing
from overwinter.live.database import Database, connect, is_server
from overwinter.live.notes import to_text
from overwinter.live.rows import Rows
from overwinter.live.settings import UNBOUNDED

_SQLITE = b"SQLite format 3\0"
_LISTED = 20


def is_memory(address: str) -> bool:
    if is_server(address) or "://" in address:  # `connect` refuses others, without a password
        return True
    with suppress(OSError):
        if Path(address).is_file():
            with Path(address).open("rb") as file:
                return file.read(len(_SQLITE)) == _SQLITE
    return False


@contextmanager
def namespaces(address: str) -> Iterator[dict[str, Rows]]:
    with closing(connect(address, inspects=True)) as database:
        if not (named := namespaces_of(database)):
            raise OverwinterError(f"{database.name} has no namespace yet.")
        yield named


def namespaces_of(database: Database) -> dict[str, Rows]:
    statement = "SELECT name, space FROM overwinter_spaces WHERE settings LIKE ? ORDER BY name"
    found = database.transact(lambda: database.run(statement, ['%"budget"%']), writes=False)
    try:
        return {to_text(name): Rows(database, space) for name, space in found}
    except (ValueError, TypeError):
        raise database.damaged("a namespace's name cannot be read") from None


def chosen(found: dict[str, Rows], namespace: str | None) -> str:
    """The namespace that is named, or else the only one."""
    where = next(iter(found.values())).database.name
    if namespace is None and len(found) > 1:
        listed = ", ".join(f"{name!r:.40}" for name in list(found)[:_LISTED])
        raise OverwinterError(
            f"{where} has {len(found):,} namespaces. Name one with --namespace: "
            f"{listed}{', ...' if len(found) > _LISTED else ''}"
        )
    if namespace is not None and namespace not in found:
        by_letters = sorted(found, key=lambda name: -len({*name} & {*namespace}))
        near = map(printable, by_letters[:_LISTED])
        raise OverwinterError(f"{where}: {unknown('namespace', printable(namespace), near)}")
    return next(iter(found)) if namespace is None else namespace


def settings(rows: Rows) -> dict[str, Any]:
    """The settings that the namespace was last opened with."""
    found = rows.settings()
    if not found.keys() >= {"budget", "embedder", "policy", "top_k", "watch"}:
        raise rows.database.damaged("a namespace's settings cannot be read")
    return {name: printable(v) if isinstance(v, str) else v for name, v in found.items()}


def printable(text: str) -> str:
    """Escape control characters, so that stored text cannot control the terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def options(rows: Rows) -> dict[str, Any]:
    """The keywords that open the namespace as it was last opened. A user's own code is None."""
    found = settings(rows)
    stored = found["names"] if "names" in found else choosing.names_in_format_1(found["policy"])
    embedder = found["embedder"].rpartition(" ")[0]
    return {
        "budget": None if found["budget"] == UNBOUNDED else found["budget"],
        **((stored and choosing.names(**stored)) or {"policy": None, "search": None}),
        "merge": found.get("merge", False),
        "embedder": embedder if choosing.is_built_in_embedder(embedder) else None,
        **{name: found[name] for name in ("top_k", "watch")},
    }
