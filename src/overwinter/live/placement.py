"""Where each note in RAM is: with the policy, or set aside."""

from collections.abc import Sequence
from typing import Any, cast

from overwinter.live.days import Days
from overwinter.live.notes import Reason, State, StoredNote
from overwinter.live.settings import Settings
from overwinter.live.showing import Showing
from overwinter.memory.entry import Entry
from overwinter.memory.ledger import Ledger
from overwinter.memory.policy import Truth
from overwinter.memory.store import Layout, Store


class _Departures(list[Entry]):
    """The entries that have left the policy's stores. Some may have come back."""

    def add(self, note: Entry) -> None:
        pass

    def remove(self, note: Entry) -> None:
        self.append(note)


class Placement:
    """Follows what the policy does, and records in `changed` what became of each note.

    Pinned notes, and evicted ones that are still searched, are set aside: recalls find them, but
    the policy never sees them. The policy's budget is what the pinned notes leave.
    """

    def __init__(self, settings: Settings, days: Days, seed: int, truth: Truth | None) -> None:
        self.settings = settings
        self._left = _Departures()
        policy = settings.make_policy()
        self.harness = Showing(
            policy,
            budget=settings.budget,
            seed=seed,
            truth=truth,
            top_k=settings.top_k,
            days=cast(Any, days),
            search=settings.make_search(),
            merge=settings.merge,
            shorten=self._shorten,
            trusts_kinds=True,
            listener=self._left,
        )
        search = self.harness.search
        self._aside_ledger = Ledger(listeners=[] if search is None else [search])
        self.aside = Store(self._aside_ledger)  # pinned and spared notes
        self.archive: Store | None = None  # until a recall first searches it
        self.by_key: dict[str, StoredNote] = {}
        self.by_id: dict[int, StoredNote] = {}
        self.by_entry: dict[Entry, StoredNote] = {}
        self.changed: dict[StoredNote, None] = {}  # since the rows were last written
        self.pinned_tokens = 0

    @property
    def tokens(self) -> int:
        return self.harness.memory.tokens + self.aside.tokens

    @property
    def room(self) -> int:
        """The policy's budget."""
        return self.settings.budget - self.pinned_tokens

    def open_archive(self, notes: Sequence[StoredNote]) -> None:
        """From now on, keep evicted notes searchable. These are the ones so far, with entries."""
        self.archive = Store(self._aside_ledger)
        for note in notes:
            was_changed = note in self.changed
            self.set_aside(note, "archived", note.reason)
            if not was_changed:
                del self.changed[note]

    def set_aside(self, note: StoredNote, state: State, reason: Reason = "") -> None:
        old = note.entry
        self.by_entry.pop(old, None)
        self._aside_ledger.offers = [note.enter(old.kind, old.label, old.written_at)]
        store = self.archive if state == "archived" else self.aside
        assert store is not None
        store.add(note.entry)
        self.place(note, state, reason)

    def set_aside_layouts(self, aside: Layout, archive: Layout | None = None) -> None:
        """Restore the set-aside notes, whose search has them in its own saved state."""
        self.aside.set_layout(aside)
        self._aside_ledger.held = dict.fromkeys(aside[0])
        if archive is not None:
            self.archive = Store(self._aside_ledger)
            self.archive.set_layout(archive)
            self._aside_ledger.held |= dict.fromkeys(archive[0])

    def place(self, note: StoredNote, state: State, reason: Reason = "") -> None:
        """List a note whose entry is in a store."""
        note.state, note.reason, self.changed[note] = state, reason, None
        self.by_key[note.key] = self.by_id[note.id] = self.by_entry[note.entry] = note
        if state == "pinned":
            self.pinned_tokens += note.tokens

    def let_go(self, note: StoredNote, reason: Reason) -> None:
        self._unlist(note, "archived", reason)
        if self.settings.watch:
            self.set_aside(note, "spared", reason)
        elif self.archive is not None:
            self.set_aside(note, "archived", reason)

    def take_out(self, note: StoredNote, state: State, reason: Reason = "") -> None:
        was = note.state
        self._unlist(note, state, reason)
        if was == "held":
            self.harness.remove(note.entry)
        elif note.entry.store is not None:
            note.entry.store.remove(note.entry)
        if was == "pinned":
            self.pinned_tokens -= note.tokens
            self.harness.ledger.budget = self.room
        self._settle()

    def _unlist(self, note: StoredNote, state: State, reason: Reason = "") -> None:
        if self.by_id.pop(note.id, None):
            del self.by_key[note.key]
        self.by_entry.pop(note.entry, None)
        note.state, note.reason, self.changed[note] = state, reason, None

    def _settle(
        self,
        offers: Sequence[StoredNote] = (),
        refusal: Reason = "declined",
        eviction: Reason = "evicted",
    ) -> None:
        """Bring the notes into line with what the policy has just done."""
        for new in offers:
            if old := self.by_key.get(new.key):
                self._unlist(old, "replaced")
                self.harness.remove(old.entry)
        for new in offers:
            if new.entry.held:
                self.place(new, "held")
        for entry in self._left:
            note = self.by_entry.get(entry)
            if note and note.state == "held" and not entry.held:
                self.let_go(note, "too large" if entry.tokens > self.room else eviction)
        self._left.clear()
        for new in offers:
            if new.id not in self.by_id:
                is_duplicate = self.harness.answers.first_with(new.answer)
                self.let_go(new, "duplicate" if is_duplicate else refusal)

    def _shorten(self, entry: Entry, tokens: int) -> tuple[str | None, str]:
        note = self.by_entry[entry]
        self.changed[note] = None
        return note.shortened(tokens)
