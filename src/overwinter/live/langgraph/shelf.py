"""One bounded namespace: its items in the user's store, kept in step with its notes."""

import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from time import monotonic

from overwinter.errors import OverwinterError
from overwinter.live import limits
from overwinter.live.database import Database
from overwinter.live.embedding import OtherEmbedderError
from overwinter.live.langgraph.archive import Archive
from overwinter.live.langgraph.indexing import Description, Indexing, item_key, note_key
from overwinter.live.langgraph.inner import Inner, Namespace
from overwinter.live.notes import Draft, Record, to_text
from overwinter.live.rows import Rows, open_rows
from overwinter.live.settings import Settings
from overwinter.live.space import Done, Space


@dataclass(frozen=True)
class Setup:
    """What the namespaces of a store share."""

    inner: Inner
    indexing: Indexing
    database: Database
    settings: Settings
    rescan: float
    reembed: bool


class Shelf:
    """One bounded namespace. Use it inside `in_step`. If store and notes differ, the store wins."""

    def __init__(self, setup: Setup, namespace: Namespace, budget: int) -> None:
        self.namespace, self.settings = namespace, replace(setup.settings, budget=budget)
        self.archive = Archive(setup.inner, namespace, setup.settings.archive)
        self.has_several_texts = False  # whether any item has several indexed texts
        self._setup, self._lock = setup, threading.RLock()
        self._scan_at: float | None = None  # when to scan next; None means now
        self._evictions = 0  # since the last scan

    @cached_property
    def space(self) -> Space:
        name = ".".join(self.namespace)
        rows = open_rows(self._setup.database, name)
        self._check_embedder(rows)
        self._drop_old_pins(rows)
        space = Space(self._setup.database, name, self.settings)
        self.archive.take_in(list(map(item_key, space.evicted_on_opening)))
        return space

    @property
    def records(self) -> Mapping[str, Record]:
        return self.space.replica.tasks.keeper.by_key

    @contextmanager
    def in_step(self, *, scan: bool = False) -> Iterator["Shelf"]:
        with self._lock:
            try:
                is_due = self._scan_at is None or monotonic() >= self._scan_at
                if scan or is_due or self._evictions >= limits.CHECKPOINT_EVERY:
                    self._scan()
                yield self
            except BaseException:
                self._scan_at = None  # the store and the notes may now differ
                raise

    def fitted(self, items: Sequence[Description]) -> list[Description]:
        """Check that each item fits beside the pinned ones, and refuse them all if one does not."""
        keeper, budget = self.space.replica.tasks.keeper, self.settings.budget
        old = [keeper.by_key[item.key] for item in items if item.key in keeper.by_key]
        pinned = keeper.pinned_tokens - sum(each.tokens for each in old if each.state == "pinned")
        fitted = []
        for item in sorted(items, key=lambda item: not item.pinned):
            if item.tokens > budget - pinned and (item.pinned or not self.settings.watch):
                taken = f", of which pinned items take {pinned:,}" * bool(pinned)
                raise OverwinterError(
                    f"the item {item_key(item.key)!r:.80} of {item.tokens:,} tokens cannot fit in "
                    f"{self.namespace}: the budget is {budget:,}{taken}."
                )
            fitted.append(item._replace(tokens=min(item.tokens, budget - pinned)))
            pinned += item.tokens * item.pinned
        return fitted

    def note(self, drafts: Sequence[Draft], deleted: Sequence[str]) -> None:
        """Tell the policy of what has been put and deleted."""
        if deleted:
            self.evict(self.space.remove(list(map(note_key, deleted))))
        self.evict(*self._write(drafts))

    def restore(self, key: str) -> None:
        indexing = self._setup.indexing
        if put := self.archive.put_back(key):
            (item,) = self.fitted([indexing.describe(put)])
            done = self._write(indexing.drafts([item]))
            if item.key not in self.records:
                done.append(self.space.restore(item.key, is_pinned=False))
            self._setup.inner.batch([put, self.archive.beside(put)])
            self.evict(*done)

    def report(self, query: str, helped: Collection[str] | None, success: bool | None) -> bool:
        def latest() -> list[tuple[int, list[str]]]:
            pending = reversed(self.space.replica.tasks.pending.items())
            return [(n, [k for _, k in p.shown]) for n, p in pending if p.task.text == query][:1]

        for task, shown in self.space.look(latest):
            keys = None if helped is None else [key for key in shown if item_key(key) in helped]
            done = self.space.report(task, keys, success)
            self.evict(done)
            return bool(done.value)
        return False

    def evict(self, *calls: Done, is_adoption: bool = False) -> None:
        """Archive what these calls evicted.

        An item cannot be shortened, so such a one is evicted.
        """
        keys = [key for done in calls for key in done.evicted if key not in self.records]
        cut = [key for done in calls for key in done.shortened]
        while cut and not self.settings.watch:
            done = self.space.remove(cut)
            keys, cut = keys + cut + done.evicted, list(done.shortened)
        if is_adoption:
            self.archive.check_room(len(set(keys)))
        self.archive.take_in(list(map(item_key, dict.fromkeys(keys))))
        self._evictions += len(keys)

    def _write(self, drafts: Sequence[Draft]) -> list[Done]:
        """Write notes to the policy. A single one may belong to a task, and several are adopted.

        No note is left waiting for its task's report, since the store would be over budget
        meanwhile.
        """
        alone = [draft for draft in drafts if draft.pinned or len(drafts) == 1]
        done = [self.space.write(draft) for draft in alone]
        if len(alone) < len(drafts):
            done.append(self.space.adopt([draft for draft in drafts if not draft.pinned]))
        if self.space.replica.tasks.waiting:
            done.append(self.space.remove([]))  # any call ends the wait
        for draft in alone:  # where a note repeats the one that it replaces, a policy keeps the old
            held = self.records.get(draft.key or "")
            if held and (held.cue, held.tokens) != (draft.cue, draft.text_tokens):
                done.append(self.space.adopt([draft]))
        return done

    def _scan(self) -> None:
        """Bring the notes in step with the store.

        The notes are read before the store, so that another process's new item does not look
        deleted.
        """
        space, indexing, budget = self.space, self._setup.indexing, self.settings.budget
        known = space.look(lambda: {key: _facts(each) for key, each in self.records.items()})
        items = [indexing.describe(put) for put in self.archive.survey()]
        self.has_several_texts = any(item.has_several_texts for item in items)
        room = budget - sum(item.tokens for item in items if item.pinned)
        if room < 0:
            raise OverwinterError(
                f"the pinned items of {self.namespace} take {budget - room:,} tokens, so the "
                f"budget cannot be {budget:,}."
            )
        too_large = {item.key for item in items if not item.pinned and item.tokens > room}
        if self.settings.watch:
            too_large = set()
        items = [item for item in items if item.key not in too_large]
        pins = {item.key for item in items if item.pinned}
        unpinned = [key for key, (*_, pinned) in known.items() if pinned and key not in pins]
        gone = sorted({*unpinned, *known.keys() - {item.key for item in items}})
        done = [space.remove(gone)] if gone else []
        new = [
            i for i in self.fitted(items) if known.get(i.key) != (i.text, i.cue, i.tokens, i.pinned)
        ]
        done += self._write(indexing.drafts(new))
        # Opening with a smaller budget may have shortened notes, and so may watching.
        cut = [key for key, each in self.records.items() if each.entry.tokens < each.tokens]
        self.evict(*done, Done(None, sorted(too_large), cut), is_adoption=True)
        self._scan_at, self._evictions = monotonic() + self._setup.rescan, 0

    def _drop_old_pins(self, rows: Rows) -> None:
        """Where items that are no longer pinned would make it refuse the budget, drop their notes.

        The scan then adopts those items.
        """

        def drop() -> None:
            pins = rows.select("id, key, tokens", "notes", "AND state = 'pinned'")
            is_pinned = partial(self._setup.indexing.is_pinned, self.namespace)
            old = {n: tokens for n, key, tokens in pins if not is_pinned(item_key(to_text(key)))}
            if 0 < sum(tokens for *_, tokens in pins) - self.settings.budget <= sum(old.values()):
                rows.update("state = 'dead'", [(number,) for number in old])
                rows.outdate_steps()

        rows.write(drop)

    def _check_embedder(self, rows: Rows) -> None:
        embedding = self._setup.indexing.documents
        try:
            stored = rows.read(rows.settings).get("embedder", embedding.name)
            if stored != embedding.name:
                raise OtherEmbedderError.of(rows.database.name, stored)
            rows.read(lambda: embedding.check(rows))
        except OtherEmbedderError:
            if not self._setup.reembed:
                raise
            rows.write(lambda: _clear(rows))


def _facts(record: Record) -> tuple[str, str | None, int, bool]:
    return record.text, record.cue, record.tokens, record.state == "pinned"


def _clear(rows: Rows) -> None:
    """Clear everything but the journal, so that the items are adopted again."""
    rows.delete("notes")
    rows.set_settings({})
    rows.set_state(None)
    rows.outdate_steps()
