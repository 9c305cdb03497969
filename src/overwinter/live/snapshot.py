"""Save and restore what a namespace has in RAM, except for what the notes' rows already hold."""

import io
import json
import zipfile
from collections.abc import Callable
from typing import Any

import numpy as np

from overwinter.arrays import frozen
from overwinter.live import limits
from overwinter.live.days import Days
from overwinter.live.keeper import Keeper
from overwinter.live.notes import Record
from overwinter.live.settings import Settings
from overwinter.live.tasks import Pending, Tasks, new_clusters
from overwinter.memory.codec import StateError
from overwinter.memory.policy import Policy
from overwinter.memory.state import restore_state, save_state
from overwinter.memory.task import Task

FORMAT = 1
_HABITS = ("count", "reports", "reports_after_notes", "has_written")
_DAMAGED = (OSError, EOFError, ValueError, TypeError, LookupError, zipfile.BadZipFile)


def save(tasks: Tasks) -> tuple[bytes, bytes]:
    """Return the policy's state and the rest.

    It raises `StateError` if the policy's is unsavable.
    """
    keeper, clusters, waiting = tasks.keeper, tasks.clusters, tasks.waiting
    records = keeper.in_order()
    entries = [record.entry for record in records]
    moved = [n for n, record in enumerate(records) if record.entry._vector is not record.vector]
    in_use = {entry._written_at for entry in entries} | {entry._used_at for entry in entries}
    keeper.days.keep(in_use, since=tasks.count - limits.REPORT_WITHIN)
    is_open = keeper.harness._open
    about = {
        "format": FORMAT,
        "settings": _settings(keeper.settings),
        "habits": [getattr(tasks, name) for name in _HABITS],
        "states": [record.state for record in records],
        "kinds": [entry._kind for entry in entries],
        "pending": [
            [p.task.now, p.task.label, p.task.text, *(getattr(p, n) for n in Pending.__slots__[1:])]
            for p in tasks.pending.values()
        ],
        "unlearned": list(tasks.unlearned),
        "by_query": [pending.task.now for pending in tasks.by_query.values()],
        "half_done": tasks.half_done.task.now if tasks.half_done else None,
        "waiting": (waiting[0].id, waiting[1]) if waiting else None,
        "open": is_open.now if is_open else None,
    }
    arrays: dict[str, Any] = {
        "about": np.frombuffer(json.dumps(about).encode(), np.uint8),
        "ids": [record.id for record in records],
        "counts": [(e._label, e._written_at, e._used_at, e._uses, e._tokens) for e in entries],
        "fidelity": [entry._fidelity for entry in entries],
        "moved": np.array(moved, int),
        "vectors": [entries[n]._vector for n in moved],
        "queries": [pending.task.query for pending in tasks.pending.values()],
        "day_tasks": keeper.days.tasks,
        "day_times": keeper.days.times,
        "sums": clusters._sums if clusters else [],
        "centroids": clusters._centroids if clusters else [],
    }
    content = io.BytesIO()
    np.savez(content, **arrays)
    held = [record.entry for record in records if record.state == "held"]
    return save_state(keeper.harness, held), content.getvalue()


def load(settings: Settings, state: bytes, rest: bytes, fetch: Callable[[int], Record]) -> Tasks:
    """Restore a snapshot. It raises `StateError` if that is damaged, or is for other settings."""
    try:
        with np.load(io.BytesIO(rest)) as file:
            arrays = dict(file)
        about = json.loads(arrays["about"].tobytes())
        if (about["format"], about["settings"]) != (FORMAT, _settings(settings)):
            raise StateError("it was saved by another release, or for other settings")
        keeper = _keeper(settings, state, about, arrays, fetch)
        return _tasks(keeper, about, arrays, fetch)
    except _DAMAGED as error:
        raise StateError(f"the saved state is damaged ({error!r:.80})") from None


def _settings(settings: Settings) -> list[Any]:
    return [settings.budget, settings.top_k, settings.embedder]


def _keeper(
    settings: Settings, state: bytes, about: Any, arrays: Any, fetch: Callable[[int], Record]
) -> Keeper:
    days = Days(zip(arrays["day_tasks"].tolist(), arrays["day_times"].tolist(), strict=True))
    keeper = Keeper(settings, days)
    records = list(map(fetch, arrays["ids"].tolist()))
    columns = (
        about["states"],
        about["kinds"],
        arrays["counts"].tolist(),
        arrays["fidelity"].tolist(),
    )
    for record, place, kind, counts, fidelity in zip(records, *columns, strict=True):
        entry = record.enter(kind, *counts[:2])
        entry._used_at, entry._uses, entry._tokens = counts[2:]
        entry._fidelity = fidelity
        if entry._tokens != record.tokens:
            entry._text = record.entry_text(entry._tokens)
        keeper.place(record, place)
    for place, vector in zip(arrays["moved"].tolist(), frozen(arrays["vectors"]), strict=True):
        records[place].entry._vector = vector
    restore_state(keeper.harness, state, [r.entry for r in records if r.state == "held"])
    keeper.follow_harness()
    keeper.changed.clear()
    return keeper


def _tasks(keeper: Keeper, about: Any, arrays: Any, fetch: Callable[[int], Record]) -> Tasks:
    tasks = Tasks(keeper)
    vars(tasks).update(zip(_HABITS, about["habits"], strict=True))
    for fields, vector in zip(about["pending"], frozen(arrays["queries"]), strict=True):
        now, label, text, *rest = fields
        tasks.pending[now] = Pending(Task(now, label, vector, text), *rest)
    pending = tasks.pending
    tasks.unlearned = {now: pending[now] for now in about["unlearned"]}
    tasks.by_query = {pending[now].task.text: pending[now] for now in about["by_query"]}
    tasks.half_done = pending.get(about["half_done"])
    if about["waiting"]:
        tasks.waiting = fetch(about["waiting"][0]), about["waiting"][1]
    # A policy that picks what to save may leave out what `contexts` worked out for `learn`.
    # With no task open, the harness puts the task to it again.
    if about["open"] in pending and type(keeper.harness.policy).get_state is Policy.get_state:
        keeper.harness._open = pending[about["open"]].task
    if len(arrays["sums"]):
        tasks.clusters = new_clusters(arrays["sums"].shape[1])
        tasks.clusters._sums, tasks.clusters._centroids = arrays["sums"], arrays["centroids"]
    return tasks
