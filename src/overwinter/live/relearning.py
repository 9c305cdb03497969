"""Put a memory in the state that its present settings would have led to, by replaying its journal.

A new policy otherwise starts with no idea of what is needed, and evicted notes stay evicted.
"""

from collections.abc import Callable, Sequence
from datetime import datetime

from overwinter.errors import OverwinterError
from overwinter.live import journal
from overwinter.live.days import Days
from overwinter.live.namespace import Namespace
from overwinter.live.note_index import NoteIndex
from overwinter.live.notes import StoredNote
from overwinter.live.rows import CURRENT, vector_bytes, vectors_of
from overwinter.memory.entry import Kind
from overwinter.models.embedding import Vectors

Embed = Callable[[str], Sequence[Vectors]]  # gives the vectors of a query and of its passages
_LIMITS = ("archived", "where", "min_score", "max_tokens")


def relearn(namespace: Namespace, embed: Embed) -> None:
    replica, rows = namespace.replica, namespace.rows

    def work() -> None:
        log = journal.read(rows)
        if not any(row["kind"] == "question" for row in log):
            raise OverwinterError(
                f"the journal of {rows.database.name} has no recall to learn from."
            )
        replica.index = replica.change(lambda: _Replay(namespace, embed).of(log))
        archived = sum(note.state == "archived" for note in replica.index.changed)
        if archived > (bound := rows.bound("archive")):
            raise OverwinterError(
                f"that would leave {archived:,} notes in an archive of {bound:,}, so nothing was "
                "changed. Give a larger `archive` or `budget`."
            )
        replica.checkpoint()

    namespace.transact(work)


class _Replay:
    """Each note is as it is today, since earlier versions have no vectors."""

    def __init__(self, namespace: Namespace, embed: Embed) -> None:
        rows, self._width = namespace.rows, namespace.replica.width
        self._embed, self._tasks = embed, namespace.replica.last.tasks
        notes = rows.notes(self._width, f"AND {CURRENT}")
        self._notes: dict[str, tuple[StoredNote, Kind, bool]] = {
            notes[number].key: (notes[number], kind, state == "pinned")
            for number, kind, state in rows.select("id, kind, state", "notes", f"AND {CURRENT}")
        }
        self._asked: dict[str, int] = {}  # the tasks that have no note yet, by query
        first = rows.select("MIN(task)", "events")[0][0] or 0
        self._index = NoteIndex(namespace.settings, Days(), max(first, 0))
        if rows.settings().get("searches_archive"):
            self._index.open_archive([])

    def of(self, log: Sequence[journal.Row]) -> NoteIndex:
        for row in log:
            time = datetime.fromisoformat(row["time"]).timestamp()
            if row["kind"] == "question":
                self._ask(row, time)
            elif row["id"] in self._notes:
                self._write(row, time)
        self._index.end_task()
        self._index.tasks = max(self._index.tasks, self._tasks)  # no number may come twice
        return self._index

    def _ask(self, row: journal.Row, time: float) -> None:
        vector, *passages = vectors_of(vector_bytes(self._embed(row["text"])), self._width)
        count = row.get("top_k", self._index.settings.top_k)
        limits = {name: row[name] for name in _LIMITS if name in row}
        task, shown, context = self._index.recall(
            row["text"], vector, time, count, None, passages, **limits
        )
        self._asked[row["text"]] = task.now
        helped = [note.id for note in shown if note.key in row.get("evidence", ())]
        # A report says nothing of the notes that the agent did not see.
        if "report" in row and (helped or {note.key for note in shown} == {*row.get("shown", ())}):
            quality = float(row.get("success", bool(helped)))
            named = helped if row["report"] == "notes" else None
            self._index.report(task, [note.id for note in context], quality, named)

    def _write(self, row: journal.Row, time: float) -> None:
        index, (note, kind, is_pinned) = self._index, self._notes[row["id"]]
        task = self._asked.pop(row["cue"], None) if "cue" in row else None
        is_renewed = row.get("renewed", False)
        if is_pinned and (is_renewed or note.state != "pinned"):
            index.restore(note, kind, time, pinned=True)
        elif note in index.changed and not is_renewed:
            index.repeat(note, kind, task, time)
        elif row.get("archived"):
            index.shelve(note, kind, time)
        else:
            index.write(note, kind, task, time, imported=row.get("imported", False))
