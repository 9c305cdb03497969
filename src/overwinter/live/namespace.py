"""One namespace of a live memory, on ready vectors: each call, from its event to its rows."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from time import time
from typing import NamedTuple

from overwinter.errors import OverwinterError
from overwinter.live import limits
from overwinter.live.database import Database
from overwinter.live.erasing import erase
from overwinter.live.notes import (
    Draft,
    Note,
    Recalled,
    StoredNote,
    bytes_or_none,
    entry_key_for,
    to_bytes,
    to_text,
)
from overwinter.live.replica import Observer, Replica
from overwinter.live.rows import CURRENT, Question, open_rows, vector_bytes, vectors_of
from overwinter.live.settings import Settings
from overwinter.live.tables import content_checksum
from overwinter.memory.entry import Kind
from overwinter.models.embedding import Vectors


class _Version(NamedTuple):
    """The current version of a note, whether it is in RAM or not."""

    id: int
    state: str
    kind: Kind
    entry_key: int
    answer: bytes | None


class Namespace:
    """Safe to share between threads. It does not close the database."""

    def __init__(
        self, database: Database, name: str, settings: Settings, observer: Observer | None = None
    ) -> None:
        self.name, self.settings, self.rows = name, settings, open_rows(database, name)
        self.replica = Replica(self.rows, settings, observer)
        self.transact = self.replica.transact
        self.transact(lambda: None)

    def recall(
        self, query: str, vectors: Sequence[Vectors], count: int, keys: Sequence[str] | None = None
    ) -> Recalled:
        """Begin a task. `vectors` are of the query and its passages.

        If another search has chosen the notes, give their `keys`.
        """

        def work() -> Recalled:
            replica, packed = self.replica, vector_bytes(vectors)
            replica.check_width(len(vectors[0]))
            call = {"do": "recall", "query": query, "count": count, "keys": keys}
            label, shown, context = replica.call(call | {"width": replica.width}, packed)
            number, now = replica.index.tasks - 1, time()
            self.rows.add_question(Question(number, label, query, packed, shown, context))
            changes = "used_task = ?, used_time = ?, uses = uses + 1"
            self.rows.update(changes, [(number, now, each) for each in shown])
            return Recalled(self._as_notes(self._here(shown)), self.name, number)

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
            quality, now = float(is_hit if success is None else success), time()
            call = {"do": "report", "task": asked.number, "label": asked.label}
            call |= {"query": asked.query, "context": asked.context, "quality": quality}
            call |= {"helped": None if helped is None else ids, "width": self.replica.width}
            self.replica.call(call, asked.vector)
            self.rows.set("questions", "quality = ?", "AND task = ?", quality, asked.number)
            self.rows.update("helps = helps + 1, helped_time = ?", [(now, n) for n in named])
            self.rows.add_to_journal(asked, named, now, self.settings.watch)
            return True

        return self.transact(work)

    def write(self, draft: Draft) -> str:
        """Write a note, and return its key."""
        return self.transact(lambda: self._write(_dated(draft)))

    def write_many(self, drafts: Sequence[Draft]) -> None:
        """Write unpinned notes with different keys that belong to no task, idlest first."""

        def work() -> None:
            replica, first = self.replica, self.replica.last.notes + 1
            new, kinds, earlier = {}, [], [self._version(draft.key) for draft in drafts]
            for number, (draft, old) in enumerate(
                zip(map(_dated, drafts), earlier, strict=True), first
            ):
                new[self._new_note(draft, number, old)] = draft
                kinds.append((number, draft.kind or "skill"))
            self._check_room(max(new, key=lambda note: note.tokens), new)
            replica.call({"do": "adopt", "notes": kinds}, new=new)
            self._retire(earlier)
            if len(new) >= limits.CHECKPOINT_EVERY:  # or each opening would adopt them again
                replica.checkpoint()

        if drafts:
            self.transact(work)

    def restore(self, key: str, is_pinned: bool) -> None:
        def work() -> None:
            found = self._version(key)
            if found is None:
                raise OverwinterError(f"there is no note {key!r:.80} in the archive.")
            if found.state == "pinned" or (found.state != "archived" and not is_pinned):
                return
            self._check_room(note := self.replica.fetch(found.id), [note])
            self._restore(found.id, found.kind, is_pinned)
            if key not in self.replica.index.by_key:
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
            versions = list(filter(None, map(self._version, keys)))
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

    def notes(self) -> list[Note]:
        return self.transact(lambda: self._as_notes(self._here(sorted(self.replica.index.by_id))))

    def tokens(self) -> int:
        return self.transact(lambda: self.replica.index.tokens)

    def _write(self, draft: Draft) -> str:
        replica, asked = self.replica, self._question(draft.cue, "AND has_note = 0")
        same = self._same(draft)
        old = same or self._version(draft.key)
        was_pinned = old is not None and old.state == "pinned"
        is_pinned = was_pinned if draft.pinned is None else draft.pinned
        note = (
            replica.fetch(same.id) if same else self._new_note(draft, replica.last.notes + 1, old)
        )
        self._check_room(note, [note])
        new = {} if same else {note: draft}
        kind = draft.kind or (same.kind if same else self._default_kind(draft, asked))
        call = {"id": note.id, "kind": kind, "task": asked and asked.number}
        if is_pinned and not (same and was_pinned):
            replica.call(call | {"do": "restore", "pinned": True}, new=new)
        else:
            is_unchanged = same and (same.kind, was_pinned) == (kind, is_pinned)
            replica.call(call | {"do": "repeat" if is_unchanged else "write"}, new=new)
        if same:
            changes, task = "written_time = ?, used_task = ?", replica.index.harness.ledger.now
            self.rows.update(
                changes, [(draft.written and draft.written.timestamp(), task, note.id)]
            )
        elif old:
            self._retire([old])
            self._restore_duplicates([old])
        if asked:
            self.rows.set("questions", "has_note = 1", "AND task = ?", asked.number)
            self.rows.add_to_journal(asked, [note.id], time(), self.settings.watch)
        return note.key

    def _same(self, draft: Draft) -> _Version | None:
        """The note that this one repeats: equal in cue and text, with no other key or answer."""
        text, cue = to_bytes(draft.text), bytes_or_none(draft.cue)
        rest = "AND content_checksum = ? AND text = ? AND COALESCE(cue, ?) = ?"
        values = [content_checksum(text, cue), text, b"", cue or b""]
        if draft.key:
            rest += " AND key = ? AND tokens = ?"
            values += [to_bytes(draft.key), draft.tokens]
        found = self._versions(rest, *values)
        alike = [each for each in found if bytes_or_none(draft.answer) in (None, each.answer)]
        return min(alike, key=lambda each: (each.state == "archived", -each.id), default=None)

    def _version(self, key: str | None) -> _Version | None:
        return next(iter(self._versions("AND key = ?", to_bytes(key))), None) if key else None

    def _versions(self, rest: str, *values: object) -> list[_Version]:
        columns = "id, state, kind, entry_key, answer"
        return [
            _Version(*row)
            for row in self.rows.select(columns, "notes", f"AND {CURRENT} {rest}", *values)
        ]

    def _retire(self, versions: Sequence[_Version | None]) -> None:
        """Mark versions as replaced. The call that replaces them knows only those in RAM."""
        self.rows.update("state = 'replaced'", [(old.id,) for old in versions if old])

    def _new_note(self, draft: Draft, number: int, old: _Version | None) -> StoredNote:
        self.replica.check_width(len(draft.vector))
        key = draft.key or f"note-{number}"
        while not draft.key and self.rows.select("1", "notes", "AND key = ?", to_bytes(key)):
            key += "+"  # the caller has given a note this very name
        entry_key = old.entry_key if old else entry_key_for(key, number)
        packed = vector_bytes([draft.vector, *draft.passages])
        vector, *passages = vectors_of(packed, len(draft.vector))
        said, sizes = (draft.text, draft.cue, draft.answer), (draft.tokens, draft.text_tokens)
        place = draft.thread, draft.written and draft.written.date()
        return StoredNote(number, entry_key, key, *said, *sizes, vector, passages, *place)

    def _default_kind(self, draft: Draft, asked: Question | None) -> Kind:
        """A note is only an episode if its task went well, and was shown a note with its answer."""
        if asked and asked.quality and draft.answer in {n.answer for n in self._here(asked.shown)}:
            return "skill" if draft.answer is None else "episode"
        return "skill"

    def _restore(self, number: int, kind: Kind, is_pinned: bool) -> None:
        self.replica.call({"do": "restore", "id": number, "kind": kind, "pinned": is_pinned})
        self.rows.update("used_task = ?", [(self.replica.index.harness.ledger.now, number)])

    def _restore_duplicates(self, gone: Sequence[_Version]) -> None:
        """Where the note that stood for an answer has gone, its latest duplicate returns."""
        answers = [each.answer for each in gone if each.answer and each.state == "held"]
        for answer in answers if self.settings.restores else ():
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

    def _check_room(self, largest: StoredNote, notes: Collection[StoredNote]) -> None:
        index, old = self.replica.index, self.replica.index.by_key.get(largest.key)
        pinned = index.pinned_tokens - (old.tokens if old and old.state == "pinned" else 0)
        if largest.tokens > self.settings.budget - pinned:
            taken = f", of which pinned notes take {pinned:,}" if pinned else ""
            raise OverwinterError(
                f"a note of {largest.tokens:,} tokens cannot fit: the budget is "
                f"{self.settings.budget:,}{taken}."
            )
        more = sum(note.key not in index.by_key for note in notes)
        if more and len(index.by_key) + more > limits.MOST_NOTES:
            raise OverwinterError(
                f"a namespace holds at most {limits.MOST_NOTES:,} notes. Give it a budget that "
                "evicts before then, or use several."
            )

    def _here(self, ids: Sequence[int]) -> list[StoredNote]:
        return list(filter(None, map(self.replica.index.by_id.get, ids)))

    def _as_notes(self, notes: Sequence[StoredNote]) -> list[Note]:
        return [note.note(whole=self.settings.watch) for note in notes]


def _dated(draft: Draft) -> Draft:
    return replace(draft, written=(draft.written or datetime.now(UTC)).astimezone(UTC))
