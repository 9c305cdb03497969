"""One namespace of a live memory, on ready vectors: each call, from its event to its rows."""

import heapq
from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from overwinter.errors import OverwinterError
from overwinter.live import accounts, journal, limits
from overwinter.live.calls import Call
from overwinter.live.database import Database
from overwinter.live.erasing import erase
from overwinter.live.notes import (
    Draft,
    Note,
    Recalled,
    StoredNote,
    entry_key_for,
    to_bytes,
    to_text,
)
from overwinter.live.replica import Observer, Replica
from overwinter.live.rows import (
    CURRENT,
    HERE,
    Question,
    open_rows,
    vector_bytes,
    vectors_of,
)
from overwinter.live.settings import Settings
from overwinter.live.tables import content_checksum
from overwinter.live.versions import Version, renewal, repeated, with_key
from overwinter.memory.entry import Kind
from overwinter.models.embedding import Vectors

_SIMILAR, _MOST_SIMILAR = 0.35, 3  # the least cosine, and the most notes
_COMPARISONS = 100_000  # of vectors, the most for one batch of notes
_USE = ("uses", "helps", "used_time", "helped_time")


class Namespace:
    """Safe to share between threads. It does not close the database."""

    def __init__(
        self, database: Database, name: str, settings: Settings, observer: Observer | None = None
    ) -> None:
        self.name, self.rows = name, open_rows(database, name)
        self.replica = Replica(self.rows, settings, observer)
        self.transact = self.replica.transact
        self.transact(lambda: None)

    @property
    def settings(self) -> Settings:
        return self.replica.settings

    def recall(
        self,
        query: str,
        vectors: Sequence[Vectors],
        count: int,
        keys: Sequence[str] | None = None,
        **options: Any,
    ) -> Recalled:
        """Begin a task, as `NoteIndex.recall` does. `vectors` are of the query and its passages."""
        options = {name: value for name, value in options.items() if value}

        def work() -> Recalled:
            replica, packed = self.replica, vector_bytes(vectors)
            replica.check_width(len(vectors[0]))
            if options.get("archived"):
                replica.open_archive()
            call: Call = {"do": "recall", "query": query, "count": count, "keys": keys}
            call |= {"options": options, "width": replica.width}
            label, shown, context = replica.call(call, packed)
            number = replica.index.tasks - 1
            self.rows.add_question(Question(number, label, query, packed, shown, context))
            changes = "used_task = ?, used_time = ?, uses = uses + 1"
            self.rows.update(changes, [(number, call["time"], each) for each in shown])
            more = {"top_k": count, "shown": shown, "chosen": None if keys is None else True}
            self._record("question", call, number, query, more | options)
            scores = {note.id: score for note, score in replica.index.scores.items()}
            return Recalled(self._scored({n: scores.get(n) for n in shown}), self.name, number)

        return self.transact(work)

    def report(self, task: int | str, helped: Collection[str] | None, success: bool | None) -> bool:
        """Report on a task, or on the latest with a query. False for a second or a late report."""

        def work() -> bool:
            asked = self._question(task)
            if asked is None or asked.quality is not None:
                return False
            if asked.number < self.rows.oldest_question():
                return False
            shown = self.rows.keys(asked.shown)
            named = [number for number in asked.shown if shown.get(number) in (helped or ())]
            ids, is_hit = named, bool(named)
            if self.settings.watch:  # what the policy's own choice would have achieved
                credited = self._here(named)
                alike = {note.answer or note.id for note in credited}
                ids = [n.id for n in self._here(asked.context) if (n.answer or n.id) in alike]
                is_hit = bool(ids) or any(note.state == "pinned" for note in credited)
            quality = float(is_hit if success is None else success)
            call: Call = {"do": "report", "task": asked.number, "label": asked.label}
            call |= {"query": asked.query, "context": asked.context, "quality": quality}
            call |= {"helped": None if helped is None else ids, "width": self.replica.width}
            self.replica.call(call, asked.vector)
            self.rows.set("questions", "quality = ?", "AND task = ?", quality, asked.number)
            self.rows.update(
                "helps = helps + 1, helped_time = ?", [(call["time"], n) for n in named]
            )
            more = {"helped": None if helped is None else named, "success": success}
            self._record("report", call, asked.number, "", more)
            return True

        return self.transact(work)

    def write(self, drafts: Sequence[Draft], *, must_fit: bool = True) -> list[str]:
        """Write all these notes or none, and return their keys.

        A note that is larger than the budget is archived, unless it `must_fit`.
        """

        def work() -> list[str]:
            is_import = sum(draft.tokens for draft in drafts) > self.settings.budget
            given = {draft.key for draft in drafts}
            reach = _COMPARISONS // max(len(drafts), 1)
            return [self._write(_completed(d, is_import), must_fit, given, reach) for d in drafts]

        return self.transact(work)

    def restore(self, key: str, is_pinned: bool) -> None:
        def work() -> None:
            found = with_key(self.rows, key)
            if found is None:
                raise OverwinterError(f"there is no note {key!r:.80} in the archive.")
            if found.state == "pinned" or (found.state != "archived" and not is_pinned):
                return
            self._check_room(note := self.replica.fetch(found.id), must_fit=True)
            call = self._restore(found.id, found.kind, is_pinned)
            self._record_note(note, call, found.written, restored=True, pinned=is_pinned)
            if self.replica.fetch(found.id).state == "archived":
                raise OverwinterError(
                    f"the policy declines the note {key!r:.80}, as it does when it holds one that "
                    "says the same. It stays in the archive. Give `pinned=True` to keep it."
                )

        self.transact(work)

    def evict(self, keys: Sequence[str]) -> None:
        """Move notes to the archive, whatever the policy thinks of them."""
        self.transact(lambda: self.replica.call({"do": "evict", "keys": list(keys)}))

    def erase(self, keys: Sequence[str], *, in_journal: bool = True) -> bool:
        """Delete notes, and whatever quotes them. Returns whether there was anything to delete."""

        def work() -> bool:
            versions = [each for key in keys if (each := with_key(self.rows, key))]
            was_there = erase(self.replica, keys, in_journal=in_journal)
            self._restore_duplicates(versions)
            return was_there

        return self.transact(work)

    def forget(self, keys: Sequence[str]) -> bool:
        """Erase notes, and clear away the copies that the database has left of any erased note."""
        with self.rows.database.lock:
            was_there = self.erase(keys)
            if self.rows.read(self.rows.settings).get("has_remains"):
                self.rows.database.scrub()
                self.rows.write(lambda: self.rows.change_settings({"has_remains": False}))
        return was_there

    def similar(self, key: str) -> list[Note]:
        def work() -> list[Note]:
            replica = self.replica
            if (found := with_key(self.rows, key)) is None:
                raise OverwinterError(f"there is no note {key!r:.80}, held or archived.")
            notes, vector = replica.index.by_id, replica.fetch(found.id).vector
            if replica.index.archive is None:
                notes = notes | self.rows.notes(replica.width, "AND state = 'archived'")
            cosines = ((vector.dot(note.vector), n) for n, note in notes.items() if n != found.id)
            best = heapq.nlargest(_MOST_SIMILAR, cosines)
            return self._scored(
                {n: min(float(cosine), 1) for cosine, n in best if cosine >= _SIMILAR}
            )

        return self.transact(work)

    def notes(self) -> list[Note]:
        return self.transact(lambda: list(self._notes(f"AND {HERE} ORDER BY id").values()))

    def tokens(self) -> int:
        return self.transact(lambda: self.replica.index.tokens)

    def _write(
        self, draft: Draft, must_fit: bool, given_keys: Container[str | None], reach: int
    ) -> str:
        replica, asked = self.replica, self._question(draft.cue, "AND has_note = 0")
        same = repeated(self.rows, draft)
        if renewed := same and renewal(replica, draft, same, reach):
            draft, same = renewed, None
        old = same or with_key(self.rows, draft.key)
        was_pinned = old is not None and old.state == "pinned"
        is_pinned = was_pinned if draft.pinned is None else draft.pinned
        note = replica.fetch(same.id) if same else self._new_note(draft, old, given_keys)
        self._check_room(note, must_fit=must_fit or is_pinned)
        new = {} if same else {note: draft}
        kind = draft.kind or (same.kind if same else self._default_kind(draft, asked))
        call: Call = {"id": note.id, "kind": kind, "task": asked and asked.number}
        if is_pinned and not (same and was_pinned):
            call |= {"do": "restore", "pinned": True}
        elif same and (same.kind, was_pinned) == (kind, is_pinned):
            call["do"] = "repeat"
        else:
            call["do"] = "offered" if same else draft.way
        replica.call(call, new=new)
        assert draft.written
        written = draft.written.timestamp()
        ways: dict[str, bool] = (
            {draft.way: True} if call["do"] in ("imported", "adopted", "archived") else {}
        )
        ways |= {"pinned": is_pinned, "renewed": bool(renewed)}
        self._record_note(note, call, written, note_kind=draft.kind, **ways)
        if same:
            changes, task = "written_time = ?, used_task = ?", replica.index.harness.ledger.now
            self.rows.update(changes, [(written, task, note.id)])
        elif old:
            self.rows.update("state = 'replaced'", [(old.id,)])  # the call knows only those in RAM
            self._restore_duplicates([old])
            if renewed:
                [use] = self.rows.select(", ".join(_USE), "notes", "AND id = ?", old.id)
                self.rows.update(", ".join(f"{name} = ?" for name in _USE), [(*use, note.id)])
        if asked:
            self.rows.set("questions", "has_note = 1", "AND task = ?", asked.number)
        return note.key

    def _new_note(
        self, draft: Draft, old: Version | None, given_keys: Container[str | None]
    ) -> StoredNote:
        self.replica.check_width(len(draft.vector))
        number = self.replica.last.notes + 1
        key = draft.key or f"note-{number}"
        while not draft.key and (
            key in given_keys or self.rows.select("1", "notes", "AND key = ?", to_bytes(key))
        ):
            key += "+"  # the caller has given a note this very name
        entry_key = old.entry_key if old else entry_key_for(key, number)
        packed = vector_bytes([draft.vector, *draft.passages])
        vector, *passages = vectors_of(packed, len(draft.vector))
        said, sizes = (draft.text, draft.cue, draft.answer), (draft.tokens, draft.text_tokens)
        note = StoredNote(number, entry_key, key, *said, *sizes, vector, passages)
        note.thread, note.date = draft.thread, draft.written and draft.written.date()
        note.metadata = draft.metadata or None
        return note

    def _default_kind(self, draft: Draft, asked: Question | None) -> Kind:
        """A note is only an episode if its task went well, and was shown a note with its answer."""
        if asked and asked.quality and draft.answer in {n.answer for n in self._here(asked.shown)}:
            return "skill" if draft.answer is None else "episode"
        return "skill"

    def _restore(self, number: int, kind: Kind, is_pinned: bool) -> Call:
        call = {"do": "restore", "id": number, "kind": kind, "pinned": is_pinned}
        self.replica.call(call)
        self.rows.update("used_task = ?", [(self.replica.index.harness.ledger.now, number)])
        return call

    def _restore_duplicates(self, gone: Sequence[Version]) -> None:
        """Where the note that stood for an answer has gone, its latest duplicate returns."""
        answers = [each.answer for each in gone if each.answer and each.state == "held"]
        for answer in answers:
            if self.replica.index.harness.answers.first_with(to_text(answer)):
                continue
            rest = f"AND {CURRENT} AND reason = 'duplicate' AND answer = ? AND tokens <= ?"
            if ids := self.rows.select("id", "notes", rest, answer, self.replica.index.room):
                self._restore(max(ids)[0], "skill", is_pinned=False)

    def _question(self, task: int | str | None, rest: str = "") -> Question | None:
        """A recent task, by its number or its query."""
        if isinstance(task, str):
            query = to_bytes(task)
            rest += " AND checksum = ? AND query = ?"
            return self.rows.question(rest, content_checksum(query, None), query)
        return None if task is None else self.rows.question(f"{rest} AND task = ?", task)

    def _check_room(self, note: StoredNote, *, must_fit: bool) -> None:
        index, old = self.replica.index, self.replica.index.by_key.get(note.key)
        pinned = index.pinned_tokens - (old.tokens if old and old.state == "pinned" else 0)
        if must_fit and note.tokens > self.settings.budget - pinned:
            taken = f", of which pinned notes take {pinned:,}" if pinned else ""
            raise OverwinterError(
                f"a note of {note.tokens:,} tokens cannot fit: the budget is "
                f"{self.settings.budget:,}{taken}."
            )
        if not old and len(index.by_key) >= limits.MOST_NOTES:
            raise OverwinterError(
                f"a namespace holds at most {limits.MOST_NOTES:,} notes, with its archive once "
                "that is searched. Give it a `budget` and an `archive` below that, or use several."
            )

    def _record(self, kind: str, call: Call, task: int, text: str, more: Mapping[str, Any]) -> None:
        fields = {"kind": kind, "time": call["time"], **more}
        key = fields.pop("key", None)
        journal.record(self.rows, journal.Event(self.replica.last.number, task, key, text, fields))

    def _record_note(self, note: StoredNote, call: Call, written: float, **more: Any) -> None:
        more |= {
            name: getattr(note, name) for name in ("key", "cue", "answer", "thread", "metadata")
        }
        more |= {"note": note.id, "tokens": self.settings.of_store and note.tokens}
        given = {name: value for name, value in more.items() if value} | {"written": written}
        self._record("note", call, self.replica.index.tasks - 1, note.text, given)

    def _here(self, ids: Sequence[int]) -> list[StoredNote]:
        return list(filter(None, map(self.replica.index.by_id.get, ids)))

    def _notes(self, rest: str) -> dict[int, Note]:
        return accounts.notes(self.rows, rest, whole=self.settings.watch)

    def _scored(self, scores: Mapping[int, float | None]) -> list[Note]:
        found = self._notes(f"AND id IN ({', '.join(map(str, scores))})") if scores else {}
        return [replace(found[number], score=score) for number, score in scores.items()]


def _completed(draft: Draft, is_import: bool) -> Draft:
    way = "imported" if is_import and draft.way == "offered" else draft.way
    return replace(draft, way=way, written=(draft.written or datetime.now(UTC)).astimezone(UTC))
