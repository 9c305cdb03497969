"""What `overwinter memory --import` does. It is one transaction, whatever the namespaces."""

import re
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from overwinter.errors import OverwinterError, unknown
from overwinter.live import accounts, choosing, opening, reading, sources
from overwinter.live.database import Database, connect
from overwinter.live.drafts import embedded
from overwinter.live.limits import LONGEST_NAME, checked_count, checked_text
from overwinter.live.notes import Draft, text_or_none, to_bytes, to_text
from overwinter.live.reading import printable
from overwinter.live.rows import CURRENT, Rows, metadata_text
from overwinter.live.sources import Incoming

_MADE_UP_KEY = re.compile(r"note-\d+\+*")  # in another memory, the same one names another note
_LOCAL_EMBEDDERS = ("minilm", "lexical")  # a file must not choose to send notes anywhere


def import_notes(address: str, path: Path, namespace: str | None, **flags: Any) -> None:
    by_name = _by_namespace(sources.read(path), namespace, path)
    with closing(connect(address)) as database:
        there = reading.namespaces_of(database)
        imports = [_Import(name, there.get(name), each, flags) for name, each in by_name.items()]
        summaries = database.transact(lambda: [each.write(database) for each in imports])
    print(*summaries, sep="\n")


class _Import:
    """The notes for one namespace. They are embedded before anything is locked."""

    def __init__(
        self, name: str, rows: Rows | None, notes: Sequence[Incoming], flags: Mapping[str, Any]
    ) -> None:
        self._name, self._count = name, len(notes)
        options = opening.command_options(rows, flags)
        if rows is None:
            given = {name: value for name, value in flags.items() if value is not None}
            options |= _exported_options(notes) | given
        self._embedding, self._settings = opening.configured(**options)
        self._notes = rows.read(lambda: _new(rows, notes)) if rows else list(notes)
        self._drafts: list[Draft] = embedded(
            self._embedding, [version for each in self._notes for version in _versions(each)]
        )

    def write(self, database: Database) -> str:
        namespace = opening.open_namespace(database, self._name, self._embedding, self._settings)
        rows = namespace.rows
        before = rows.select("COUNT(*)", "notes", f"AND {CURRENT}")[0][0]
        keys, place = namespace.write(_with_free_keys(rows, self._drafts), must_fit=False), -1
        for each in self._notes:
            place += len(each.earlier) + 1
            if each.exported:
                _set_history(rows, keys[place], each.exported)
        namespace.replica.close()
        counts = dict(rows.select("state, COUNT(*)", "notes", f"AND {CURRENT} GROUP BY state"))
        total, archived = sum(counts.values()), counts.get("archived", 0)
        return (
            f"{printable(self._name)}: read {self._count:,} notes, of which {total - before:,} are "
            f"new. It now holds {total - archived:,}, and has {archived:,} in its archive."
        )


def _by_namespace(
    notes: Sequence[Incoming], chosen: str | None, path: Path
) -> dict[str, list[Incoming]]:
    """A chosen namespace takes all the notes, or its own if they are of several."""
    by_name: dict[str, list[Incoming]] = {}
    for each in notes:
        by_name.setdefault(each.namespace or "default", []).append(each)
    if chosen is None:
        return by_name
    if len(by_name) > 1 and chosen not in by_name:
        near = map(printable, list(by_name)[:20])
        raise OverwinterError(f"{path}: {unknown('namespace', printable(chosen), near)}")
    return {checked_text("the namespace", chosen, LONGEST_NAME): by_name.get(chosen, list(notes))}


def _exported_options(notes: Sequence[Incoming]) -> dict[str, Any]:
    for each in notes:
        if isinstance(found := (each.exported or {}).get("opened_with"), dict):
            options = {n: found[n] for n in ("budget", "top_k", "watch", "merge") if n in found}
            if found.get("embedder") in _LOCAL_EMBEDDERS:
                options["embedder"] = found["embedder"]
            return options | (choosing.names(found.get("policy"), found.get("search")) or {})
    return {}


def _new(rows: Rows, notes: Sequence[Incoming]) -> list[Incoming]:
    """Leave out what the memory has, even as an earlier version: an import undoes no correction."""
    known: dict[tuple[str, str | None], list[tuple[str, str | None]]] = {}
    for key, text, cue, metadata in rows.select("key, text, cue, metadata", "notes"):
        known.setdefault((to_text(text), text_or_none(cue)), []).append((to_text(key), metadata))
    new = []
    for each in notes:
        key, metadata = each.note.get("key"), metadata_text(each.note.get("metadata"))
        is_made_up = bool(key and _MADE_UP_KEY.fullmatch(key))
        alike = known.get((each.note["text"], each.note.get("cue")), ())
        if not any((is_made_up or key in (None, k)) and metadata in (None, m) for k, m in alike):
            new.append(each)
    return new


def _with_free_keys(rows: Rows, drafts: Sequence[Draft]) -> list[Draft]:
    """Change each made-up key that this memory has too, so that it replaces no note."""
    ours = {to_text(key) for (key,) in rows.select("key", "notes")}
    theirs = {draft.key for draft in drafts if draft.key}
    taken = ours | theirs
    changed: dict[str | None, str] = {}
    for key in sorted(filter(_MADE_UP_KEY.fullmatch, ours & theirs)):
        changed[key] = key
        while changed[key] in taken:
            changed[key] += "+"
        taken.add(changed[key])
    return [replace(d, key=changed[d.key]) if d.key in changed else d for d in drafts]


def _versions(each: Incoming) -> list[dict[str, Any]]:
    old = {"key": each.note.get("key"), "way": "archived", "pinned": False}
    is_archived = each.exported and each.exported["state"] == "archived"
    return [*(note | old for note in each.earlier), each.note | (old if is_archived else {})]


def _set_history(rows: Rows, key: str, line: Mapping[str, Any]) -> None:
    counts = [checked_count(name, line[name], 0) for name in ("shown", "helped")]
    moments = (sources.moment(line.get(name)) for name in ("last_shown", "last_helped", "evicted"))
    shown, helped, evicted = (each and each.timestamp() for each in moments)
    changes, rest = (
        "uses = ?, helps = ?, used_time = ?, helped_time = ?",
        f"AND key = ? AND {CURRENT}",
    )
    rows.set("notes", changes, rest, *counts, shown, helped, to_bytes(key))
    for reason, words in accounts.LET_GO.items():
        if evicted and line["reason"] == words:
            rest += " AND state = 'archived'"
            rows.set("notes", "reason = ?, moved_time = ?", rest, reason, evicted, to_bytes(key))
