"""The tables that a component's logs give: their digests for keys, and their content for jobs."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path

from overwinter.errors import OverwinterError
from overwinter.files import digest, write_atomically, write_if_changed
from overwinter.layout import Layout
from overwinter.plugins.component import Component, TableUsed
from overwinter.plugins.loading import contained
from overwinter.tables.log_file import ReadsLogs, handing_over


def with_tables(component: Component, instance: object) -> Component:
    """Read its logs. A data set that is not here counts as the table that it last gave."""
    data, tables = {each.path: each for each in component.data}, []
    for log in instance.logs() if isinstance(instance, ReadsLogs) else ():
        named = data.get(log.path)
        name = log.name_for(named.sha256) if named else ""
        found = remembered(name) if named and not named.is_present() else log.read().digest
        tables.append(TableUsed(str(log.path), log.name, found, name))
    return replace(component, tables=tuple(tables))


def remember(table: TableUsed) -> None:
    """Keep the digest of a data set's table, so that its finished cells need no download."""
    if table.data_name and table.digest:
        write_if_changed(_note(table.data_name), f"{table.digest}\n")


def remembered(data_name: str) -> str:
    note = _note(data_name)
    return note.read_text(errors="replace").strip() if note.exists() else ""


def write_tables_of(component: Component, folder: Path) -> None:
    """Write them for jobs to read. Its data sets must be here."""
    if not component.tables:
        return
    with contained():
        logs = component.build().logs()
    changed = []
    for table, log in zip(component.tables, logs, strict=True):
        content = log.read().encode()
        write_atomically(folder / digest(content), content)
        remember(table._replace(digest=digest(content)))
        if table.digest not in ("", digest(content)):
            changed.append(table.path)
    if changed:
        raise OverwinterError(f"{changed[0]} now gives another table than was planned. Run again.")


def tables_for(components: Iterable[Component], folder: Path) -> AbstractContextManager[None]:
    """Within it, these components get their tables from `folder`, and open no log."""
    contents = {}
    for table in {table for component in components for table in component.tables}:
        name, content = table.digest or remembered(table.data_name), b""
        with suppress(OSError):
            content = (folder / name).read_bytes()
        if digest(content) != name:
            raise OverwinterError(f"the table of {table.path} is lost or damaged. Run again.")
        contents[table.log] = content
    return handing_over(contents)


def _note(data_name: str) -> Path:
    return Layout().store / "tables" / f"{data_name}.txt"
