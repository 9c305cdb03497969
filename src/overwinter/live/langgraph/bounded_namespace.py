"""One bounded namespace: its items in the user's store, kept in step with its notes."""

import math
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from time import monotonic

from langgraph.store.base import Item, PutOp

from overwinter.errors import OverwinterError
from overwinter.live import limits
from overwinter.live.database import Database
from overwinter.live.embedding import OtherEmbedderError
from overwinter.live.erasing import erase_namespace
from overwinter.live.forking import PerProcess
from overwinter.live.langgraph.archive import Archive, NotArchivedError
from overwinter.live.langgraph.indexing import Description, Indexing, item_key, note_key
from overwinter.live.langgraph.inner import Inner, Labels
from overwinter.live.namespace import Namespace
from overwinter.live.notes import Draft, StoredNote, to_text
from overwinter.live.rows import ErasedError, Rows, open_rows
from overwinter.live.settings import Settings


@dataclass(frozen=True)
class Setup:
    """What the namespaces of a store share."""

    inner: Inner
    indexing: Indexing
    database: Database
    settings: Settings
    archive: float | None  # the bound on the store's archive, if it is not the one in the database
    rescan: float
    reembed: bool
    searches_archive: bool


class _Held(Mapping[str, StoredNote]):
    """The notes in RAM that are not archived, by key."""

    def __init__(self, notes: Mapping[str, StoredNote]) -> None:
        self._notes = notes

    def __getitem__(self, key: str) -> StoredNote:
        if (note := self._notes[key]).state == "archived":
            raise KeyError(key)
        return note

    def __iter__(self) -> Iterator[str]:
        return (key for key, note in self._notes.items() if note.state != "archived")

    def __len__(self) -> int:
        return sum(1 for _ in self)


class BoundedNamespace:
    """Use it inside `in_step`. If the store and the notes differ, the store wins."""

    notes: Namespace

    def __init__(self, setup: Setup, labels: Labels, budget: int) -> None:
        self.labels, self.settings = labels, replace(setup.settings, budget=budget)
        self.archive = Archive(setup.inner, labels, budget)
        self.has_several_texts = False  # whether any item has several indexed texts
        self._setup, self._name = setup, ".".join(labels)
        self._lock = PerProcess(threading.Lock)
        self.is_open = self._was_scanned = False
        self._scan_at = -math.inf  # when to scan next
        self._leaving: dict[str, None] = {}  # the keys of notes that were evicted or shortened
        self._returning: dict[str, None] = {}  # and of those that may have left the archive
        self._evictions = 0  # since the last scan

    @property
    def held(self) -> Mapping[str, StoredNote]:
        return _Held(self.notes.replica.index.by_key)

    @contextmanager
    def in_step(self, *, scan: bool = False) -> Iterator[None]:
        """Lock it, and afterwards archive whatever the policy has let go.

        A store cannot delete an item only if it is unchanged. So without a lock among processes, an
        eviction here could delete what another has just put.
        """
        with self._lock(), self._setup.inner.locked(self._setup.database, self._name):
            try:
                if not self.is_open:
                    self._open()
                is_over = (
                    self.archive.size < math.inf and self._evictions >= limits.CHECKPOINT_EVERY
                )
                if scan or is_over or monotonic() >= self._scan_at:
                    self.scan()
                yield
                self._archive(self._departures())
            except BaseException as error:
                self.is_open &= not isinstance(error, ErasedError)
                self._scan_at = -math.inf  # the store and the notes may now differ
                raise

    def fitted(self, items: Sequence[Description]) -> list[Description]:
        """Check that each item fits beside the pinned ones, and refuse them all if one does not."""
        budget, old = self.settings.budget, filter(None, (self.held.get(i.key) for i in items))
        freed = sum(each.tokens for each in old if each.state == "pinned")
        pinned, fitted = self.notes.replica.index.pinned_tokens - freed, []
        for item in sorted(items, key=lambda item: not item.pinned):
            if item.tokens > budget - pinned and (item.pinned or not self.settings.watch):
                taken = f", of which pinned items take {pinned:,}" if pinned else ""
                raise OverwinterError(
                    f"the item {item_key(item.key)!r:.80} of {item.tokens:,} tokens cannot fit in "
                    f"{self.labels}: the budget is {budget:,}{taken}."
                )
            fitted.append(item._replace(tokens=min(item.tokens, budget - pinned)))
            pinned += item.tokens if item.pinned else 0
        return fitted

    def described(self, puts: Sequence[PutOp]) -> list[Description]:
        """The items that these put. It raises if one cannot fit."""
        items = [self._setup.indexing.describe(put) for put in puts if put.value is not None]
        self.has_several_texts |= any(item.has_several_texts for item in items)
        return self.fitted(items)

    def put(self, puts: Sequence[PutOp], drafts: Sequence[Draft]) -> None:
        self._setup.inner.batch([*puts, *map(self.archive.beside, puts)])
        if deleted := [note_key(put.key) for put in puts if put.value is None]:
            self.notes.erase(deleted)
        self._write(drafts)

    def restore(self, key: str) -> None:
        if put := self.archive.put_back(key):
            self._write(self._setup.indexing.drafts(self.described([put])))
            self.notes.restore(note_key(key), is_pinned=False)
            self._setup.inner.batch([put, self.archive.beside(put)])

    def erase(self) -> None:
        self.archive.clear()
        self.is_open, self._leaving, self._returning, self._scan_at = False, {}, {}, -math.inf
        erase_namespace(self._setup.database, self._name)

    def scan(self) -> None:
        """Bring the notes in step with the store."""
        notes, indexing, budget = self.notes, self._setup.indexing, self.settings.budget
        known = notes.transact(lambda: self._known_keys(notes.rows))
        puts, archived = self.archive.survey()
        items = {item.key: item for item in map(indexing.describe, puts)}
        if archived and not self._was_scanned:
            items = self._taken_back(items) | items
            archived -= set(map(item_key, items))
        self.has_several_texts = any(item.has_several_texts for item in items.values())
        room = budget - sum(item.tokens for item in items.values() if item.pinned)
        if room < 0:
            raise OverwinterError(
                f"the pinned items of {self.labels} take {budget - room:,} tokens, so the "
                f"budget cannot be {budget:,}."
            )
        gone = known - items.keys() - set(map(note_key, archived))
        if gone:  # at a start, a store that cannot expire items is likelier new than emptied
            may_be_new = not self._was_scanned and not self._setup.inner.store.supports_ttl
            notes.erase(sorted(gone), in_journal=not may_be_new)
        too_large = [k for k, item in items.items() if not item.pinned and item.tokens > room]
        if self.settings.watch:
            too_large = []
        unpinned = [k for k, n in self.held.items() if n.state == "pinned" and k in items]
        unpinned = [key for key in unpinned if not items[key].pinned]
        absent = set(self.held) - items.keys() - (self._returning.keys() & map(note_key, archived))
        if leaving := [k for k in self.held if k in absent or k in too_large or k in unpinned]:
            notes.evict(leaving)
        self._leaving = {key: None for key in self._leaving if key in items and key not in unpinned}
        self._leaving |= dict.fromkeys(too_large)
        if self._setup.searches_archive and set(map(note_key, archived)) - known:
            found = map(indexing.describe, reversed(self.archive.puts()))
            drafts = indexing.drafts(
                [i for i in found if i.key not in known and i.key not in items]
            )
            notes.write([replace(d, way="archived", pinned=False) for d in drafts], must_fit=False)
        staying = [item for key, item in items.items() if key not in self._leaving]
        self._write(indexing.drafts([i for i in self.fitted(staying) if not self._has(i)]))
        # An earlier opening may have shortened notes while it only watched.
        self._leaving |= {k: None for k, n in self.held.items() if n.entry.tokens < n.tokens}
        departures = self._departures()
        self.archive.check_room(len(departures), 0 if self._was_scanned else len(archived))
        self._archive(departures)
        self._scan_at, self._evictions = monotonic() + self._setup.rescan, 0
        self._was_scanned = True

    def notice(self, items: Sequence[Item]) -> None:
        """Scan if any of these was put around us, as by a process with no `path` in common."""
        self.notes.transact(lambda: None)  # catches up with those that have one
        puts = (PutOp(self.labels, item.key, item.value) for item in items)
        found, held = map(self._setup.indexing.describe, puts), self.held
        if any(each.key not in held or held[each.key].text != each.text for each in found):
            self.scan()

    def close(self) -> None:
        if self.is_open:
            self.notes.replica.close()

    def _open(self) -> None:
        setup = self._setup
        rows, embedding = open_rows(setup.database, self._name), setup.indexing.documents
        rows.read(lambda: self._known_keys(rows))  # for its check, before anything changes
        try:
            stored, sample = rows.read(lambda: (rows.settings(), embedding.sample(rows)))
            if stored.get("embedder", embedding.name) != embedding.name:
                raise OtherEmbedderError.of(rows.database.name, stored["embedder"])
            embedding.check(sample, rows.database.name)
        except OtherEmbedderError:
            if not setup.reembed:
                raise
            rows.write(lambda: embedding.start_afresh(rows))

        def unpin() -> None:
            """Items that are no longer pinned must not make it refuse the budget."""
            pins = rows.select("id, key, tokens", "notes", "AND state = 'pinned'")
            is_pinned = partial(setup.indexing.is_pinned, self.labels)
            old = {n: tokens for n, key, tokens in pins if not is_pinned(item_key(to_text(key)))}
            if 0 < sum(tokens for *_, tokens in pins) - self.settings.budget <= sum(old.values()):
                rows.update("state = 'held'", [(number,) for number in old])
                rows.outdate_state()

        rows.write(unpin)
        self.notes = Namespace(setup.database, self._name, self.settings, self._observe)
        rows.write(lambda: rows.change_settings({"of_store": True}))  # and no AgentMemory's
        if setup.searches_archive:
            self.notes.transact(self.notes.replica.open_archive)
        self._returning = {}
        stored_bound = rows.read(lambda: rows.bound("archive"))
        self.archive.size = stored_bound if setup.archive is None else setup.archive
        self.is_open = True

    def _known_keys(self, rows: Rows) -> set[str]:
        """The notes' keys. It refuses an agent's notes, which a scan would erase."""
        # Only an agent's note lacks a cue, or pays for it.
        found = rows.select("key, cue IS NULL OR text_tokens BETWEEN 1 AND tokens - 1", "notes")
        if any(is_agents for _, is_agents in found):
            raise OverwinterError(
                f"the namespace {self._name!r} of {rows.database.name} is an AgentMemory's."
            )
        return {to_text(key) for key, _ in found}

    def _taken_back(self, items: Mapping[str, Description]) -> dict[str, Description]:
        """Put back what a smaller budget evicted, as far as it fits beside `items`."""
        room, taken = self.settings.budget - sum(item.tokens for item in items.values()), {}
        for put in self.archive.puts(under_budget=self.settings.budget):
            item = self._setup.indexing.describe(put)
            if item.key not in items and item.tokens <= room:
                self._setup.inner.batch([put, self.archive.beside(put)])
                taken[item.key], room = item, room - item.tokens
        return dict(reversed(taken.items()))

    def _has(self, item: Description) -> bool:
        note = self.held.get(item.key)
        facts = note and (note.text, note.cue, note.answer, note.tokens, note.state == "pinned")
        return facts == (item.text, item.cue, item.answer, item.tokens, item.pinned)

    def _write(self, drafts: Sequence[Draft]) -> None:
        """A single note may belong to a task, and several are adopted together."""
        if len(drafts) > 1:
            drafts = [replace(d, way="adopted") for d in sorted(drafts, key=lambda d: not d.pinned)]
        if drafts:
            for key in self.notes.write(drafts):
                self._returning.pop(key, None)

    def _observe(self, changed: list[StoredNote]) -> None:
        for note in changed:
            if note.state == "archived" or note.entry.tokens < note.tokens:
                self._leaving[note.key] = None
            elif note.state == "held":
                self._returning[note.key] = None

    def _departures(self) -> list[str]:
        """The keys of the items to archive. An item cannot be shortened, so such a one goes."""
        while not self.settings.watch:
            held = filter(None, map(self.held.get, self._leaving))
            if not (cut := [note.key for note in held if note.entry.tokens < note.tokens]):
                break
            self.notes.evict(cut)
        return [item_key(key) for key in self._leaving if key not in self.held]

    def _archive(self, keys: Sequence[str]) -> None:
        """Move these items to the archive, and bring back those whose notes are held again."""
        returning, self._leaving, self._returning = self._returning, {}, {}
        self.archive.take_in(keys)
        for key in returning:
            with suppress(NotArchivedError):  # it has expired, as the next scan finds
                if key in self.held and (put := self.archive.put_back(item_key(key))):
                    self._setup.inner.batch([put, self.archive.beside(put)])
        self._evictions += len(keys)
