"""Bring a namespace into RAM: from a saved state, or else from its notes alone."""

import io
import json
import zipfile
from collections.abc import Callable
from itertools import islice
from operator import attrgetter
from typing import Any

import numpy as np

from overwinter.arrays import frozen
from overwinter.errors import OverwinterError
from overwinter.live import limits
from overwinter.live.days import Days
from overwinter.live.note_index import CLUSTERING, NoteIndex
from overwinter.live.notes import StoredNote
from overwinter.live.rows import HERE, Rows
from overwinter.live.settings import Settings
from overwinter.memory.codec import StateError
from overwinter.memory.state import restore_state, save_state
from overwinter.memory.store import Store
from overwinter.signals.clustering import OnlineClusters

FORMAT = 2
_DAMAGED = (OSError, EOFError, ValueError, TypeError, LookupError, zipfile.BadZipFile)
_HISTORY = "id, state, size, kind, written_task, written_time, used_task, used_time, uses"
_OF_ENTRY = "label", "written_at", "used_at", "uses", "tokens", "fidelity"
_IDLEST_FIRST = "used_task, COALESCE(used_time, written_time), id"

Fetch = Callable[[int], StoredNote]  # by id


def save(index: NoteIndex) -> tuple[bytes, bytes]:
    """Return the harness's state, and the rest of what the notes' rows do not hold.

    It raises `StateError` if the policy's or the search's state cannot be saved.
    """
    layouts = [store.layout() for store in _set_aside(index)]
    entries = [*(entry for each, *_ in layouts for entry in each), *index.harness.memory.entries()]
    notes = [index.by_entry[entry] for entry in entries]
    moved = [n for n, note in enumerate(notes) if note.entry.vector is not note.vector]
    in_use = {entry.written_at for entry in entries} | {entry.used_at for entry in entries}
    index.days.keep(in_use, since=index.tasks - limits.REPORT_WITHIN)
    standings: dict[tuple[str, str, str], int] = {}  # there are few, so each is saved once
    numbers = [
        standings.setdefault((note.state, note.reason, note.entry.kind), len(standings))
        for note in notes
    ]
    about = {
        "format": FORMAT,
        "embedder": index.settings.embedder,
        "tasks": [index.tasks, index.latest_task],
        "standings": list(standings),
        "aside": [orders for _, *orders in layouts],
    }
    arrays: dict[str, Any] = {
        "about": np.frombuffer(json.dumps(about).encode(), np.uint8),
        "id": [note.id for note in notes],
        "standing": numbers,
        **{name: list(map(attrgetter(name), entries)) for name in _OF_ENTRY},
        "moved": np.array(moved, int),
        "vectors": [entries[n].vector for n in moved],
        "day_tasks": index.days.tasks,
        "day_times": index.days.times,
        "sums": index.clusters.sums if index.clusters else [],
        "centroids": index.clusters.centroids if index.clusters else [],
    }
    content = io.BytesIO()
    np.savez(content, **arrays)
    return save_state(index.harness, [*_set_aside(index), *entries]), content.getvalue()


def load(settings: Settings, state: bytes, rest: bytes, fetch: Fetch) -> NoteIndex:
    """Restore a snapshot. It raises `StateError` if that is damaged, or is for other settings."""
    try:
        with np.load(io.BytesIO(rest)) as file:
            arrays = dict(file)
        about = json.loads(arrays["about"].tobytes())
        if (about["format"], about["embedder"]) != (FORMAT, settings.embedder):
            raise StateError("it was saved by another release, or for another embedder")
        return _loaded(settings, state, about, arrays, fetch)
    except _DAMAGED as error:
        raise StateError(f"the saved state is damaged ({error!r:.80})") from None


def _loaded(settings: Settings, state: bytes, about: Any, arrays: Any, fetch: Fetch) -> NoteIndex:
    days = Days(zip(arrays["day_tasks"].tolist(), arrays["day_times"].tolist(), strict=True))
    index, entries = NoteIndex(settings, days), []
    index.tasks, index.latest_task = about["tasks"]
    columns = (arrays[name].tolist() for name in ("id", "standing", *_OF_ENTRY))
    for number, standing, *of_entry in zip(*columns, strict=True):
        note, (place, reason, kind) = fetch(number), about["standings"][standing]
        label, written_at, used_at, uses, tokens, fidelity = of_entry
        entries.append(entry := note.enter(kind, label, written_at))
        entry.set_history(written_at, used_at, uses)
        if tokens != note.tokens:
            entry.set_size(tokens, fidelity)
            entry.set_text(*note.shortened(tokens))
        index.place(note, place, reason)
    for place, vector in zip(arrays["moved"].tolist(), frozen(arrays["vectors"]), strict=True):
        entries[place].set_vector(vector)
    rest = iter(entries)
    index.set_aside_layouts(*((list(islice(rest, len(a))), a, b) for a, b in about["aside"]))
    index.harness.resize(index.room)
    restore_state(index.harness, state, [*_set_aside(index), *entries])
    if len(arrays["sums"]):
        index.clusters = OnlineClusters(arrays["sums"].shape[1], *CLUSTERING)
        index.clusters.sums, index.clusters.centroids = arrays["sums"], arrays["centroids"]
    index.changed.clear()
    return index


def from_notes(rows: Rows, settings: Settings, width: int, tasks: int) -> NoteIndex:
    """Start a policy on the stored notes, after so many tasks. `changed` has the rows to write."""
    notes = rows.notes(width, f"AND {HERE}")
    history = rows.select(_HISTORY, "notes", f"AND {HERE} ORDER BY {_IDLEST_FIRST}")
    days = Days(pair for row in history for pair in (row[4:6], row[6:8]) if pair[1] is not None)
    index, offers = NoteIndex(settings, days, tasks), []
    if rows.settings().get("searches_archive"):
        open_archive(index, rows, width)
    for number, state, _, kind, written, _, used, _, uses in history:
        note = notes[number]
        note.enter(kind, index.label(note.vector), written).set_history(written, used, uses)
        if state == "pinned":
            index.set_aside(note, "pinned")
        else:
            offers.append(note)
    check_pins(index, settings.budget, rows)
    index.harness.resize(index.room)
    for note in offers:
        if note.tokens > index.room:
            index.let_go(note, "too large")
    index.adopt([note for note in offers if note.tokens <= index.room], refusal="budget cut")
    index.harness.wait_until(tasks - 1)
    for number, state, size, *_ in history:
        if (notes[number].state, notes[number].entry.tokens) == (state, size):
            index.changed.pop(notes[number], None)
    return index


def open_archive(index: NoteIndex, rows: Rows, width: int) -> None:
    archived = "AND state = 'archived'"
    found = rows.select("id, reason, kind, label, written_task", "notes", f"{archived} ORDER BY id")
    if len(found) + len(index.by_id) > limits.MOST_NOTES:
        raise OverwinterError(
            f"a recall can search at most {limits.MOST_NOTES:,} notes, and this archive has "
            f"{len(found):,}. Give `archive=` to keep only the latest."
        )
    notes = rows.notes(width, archived)
    for number, reason, *of_entry in found:
        notes[number].reason = reason
        notes[number].enter(*of_entry)
    index.open_archive([notes[number] for number, *_ in found])


def _set_aside(index: NoteIndex) -> list[Store]:
    return [index.aside] if index.archive is None else [index.aside, index.archive]


def check_pins(index: NoteIndex, budget: int, rows: Rows) -> None:
    if index.pinned_tokens > budget:
        raise OverwinterError(
            f"the pinned notes in {rows.database.name} take {index.pinned_tokens:,} tokens, "
            f"so the budget cannot be {budget:,}."
        )


def start_alike(one: Settings, other: Settings) -> bool:
    """Whether the policy starts in the same state under both settings.

    It does not if it derives sizes from its budget, and its state then suits no other budget.
    """
    try:
        states = [json.loads(save_state(NoteIndex(s, Days()).harness)) for s in (one, other)]
    except StateError:
        return False
    return bool(states[0]["content"] == states[1]["content"])
