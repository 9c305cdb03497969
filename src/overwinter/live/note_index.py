"""The notes of one namespace in RAM, and the events that change them.

The process that makes a call, all that replay it, and the `questions` world run this same code.
Time counts tasks: each question is one, and so is each note that no question led to.
"""

from collections.abc import Sequence
from typing import Any, cast

from overwinter.arrays import Floats
from overwinter.live.days import Days
from overwinter.live.notes import Metadata, Reason, State, StoredNote
from overwinter.live.settings import Settings
from overwinter.live.showing import Selection, Showing, matches, within
from overwinter.memory.entry import Entry, Kind
from overwinter.memory.ledger import Ledger
from overwinter.memory.policy import Truth
from overwinter.memory.store import Layout, Store
from overwinter.memory.task import Task
from overwinter.signals.clustering import OnlineClusters

_NEEDED = 0.5  # the score at which an evicted note that comes first is offered again
CLUSTERING = 0.2, 256  # the threshold and the most labels, as in the `cases` world


class _Departures(list[Entry]):
    """The entries that have left the policy's stores. Some may have come back."""

    def add(self, note: Entry) -> None:
        pass

    def remove(self, note: Entry) -> None:
        self.append(note)


class NoteIndex:
    """Runs the harness on a namespace's notes, and records in `changed` what became of each.

    Pinned notes, and evicted ones that are still searched, are set aside: recalls find them, but
    the policy never sees them. The policy's budget is what the pinned notes leave.
    """

    def __init__(
        self,
        settings: Settings,
        days: Days,
        tasks: int = 0,
        seed: int = 0,
        truth: Truth | None = None,
    ) -> None:
        self.settings, self.days, self.tasks = settings, days, tasks
        self._left = _Departures()
        policy, search = settings.make_policy(), settings.make_search()
        self.harness = Showing(
            policy,
            budget=settings.budget,
            seed=seed,
            truth=truth,
            top_k=settings.top_k,
            days=cast(Any, days),
            search=search,
            merge=settings.merge,
            shorten=self._shorten,
            trusts_kinds=True,
            listener=self._left,
        )
        self._aside_ledger = Ledger(listeners=[] if search is None else [search])
        self.aside = Store(self._aside_ledger)  # pinned and spared notes
        self.archive: Store | None = None  # until a recall first searches it
        self.scores: dict[StoredNote, float] = {}  # of the notes that the latest recall showed
        self.by_key: dict[str, StoredNote] = {}
        self.by_id: dict[int, StoredNote] = {}
        self.by_entry: dict[Entry, StoredNote] = {}
        self.changed: dict[StoredNote, None] = {}  # since the rows were last written
        self.pinned_tokens = 0
        self.latest_task: int | None = None  # the number of the one that the harness opened last
        self.clusters: OnlineClusters | None = None
        is_built_in = type(policy).__module__.startswith("overwinter.")
        self._needs_labels = "labels" in policy.requires or not is_built_in

    @property
    def tokens(self) -> int:
        return self.harness.memory.tokens + self.aside.tokens

    @property
    def room(self) -> int:
        """The policy's budget."""
        return self.settings.budget - self.pinned_tokens

    def recall(
        self,
        query: str,
        vector: Floats,
        time: float,
        count: int,
        keys: Sequence[str] | None = None,
        passages: Sequence[Floats] = (),
        *,
        archived: bool = False,
        where: Metadata | None = None,
        min_score: float = 0,
        max_tokens: int | None = None,
    ) -> tuple[Task, list[StoredNote], list[StoredNote]]:
        """Open a task. Returns it, the notes that it is shown, and those that the policy chose.

        If another search has chosen the notes, `keys` names them. `archived` needs `open_archive`.
        """
        self.harness.end_task()
        task = Task(self._next_number(time), self.label(vector), vector, query, passages)
        self.harness.ledger.top_k, self.latest_task = count, task.now
        context = self.harness.ask(task)[0]
        self._settle()
        returning = None
        if keys is None:
            ranked = self._ranked(task, context, archived, where)
            self.scores = within(ranked, count, min_score, max_tokens)
            shown = list(self.scores)
            returning = shown[0] if shown and self.scores[shown[0]] >= _NEEDED else None
        else:
            shown = [self.by_key[key] for key in dict.fromkeys(keys) if key in self.by_key]
        if not self.settings.watch:
            context = [note.entry for note in shown if note.state == "held"]
        self.harness.report(task, context)
        chosen = [self.by_entry[entry] for entry in context]
        return task, shown, [*self._bring_back([returning]), *chosen]

    def report(
        self, task: Task, context: Sequence[int], quality: float, helped: Sequence[int] | None
    ) -> None:
        """Notes are given by id."""
        returned = self._bring_back([self.by_id.get(number) for number in helped or ()])
        context = [*(note.id for note in returned), *context]
        number, open_task = task.now, self.harness.open_task
        if open_task and number == self.latest_task:
            task = open_task.task
        credited = None if helped is None else self._held(helped)
        self.harness.report(task, self._held(context), quality, credited)
        self.latest_task = number
        self._settle()

    def write(self, note: StoredNote, kind: Kind, task: int | None, time: float) -> None:
        """Offer the policy a note, in place of any with its key. It may be the note of a `task`."""
        self._write(note, kind, self._join(task, time))

    def repeat(self, note: StoredNote, kind: Kind, task: int | None, time: float) -> None:
        """A note was saved again. If the policy has let it go or cut it, it is offered again."""
        label = self._join(task, time)
        if note.state == "held" and note.entry.tokens == note.tokens:
            self.harness.repeat(note.entry)
            self._settle()
            if note.state == "held":
                return
        if note.state != "pinned":
            self._write(note, kind, label)

    def take_in(self, note: StoredNote, kind: Kind, time: float) -> None:
        """Offer the policy a note that belongs to no task."""
        self._join(None, time)
        if (old := self.by_key.get(note.key)) and old.state != "held":
            self.take_out(old, "replaced")
        self._enter(note, kind, None)
        self.adopt([note])

    def shelve(self, note: StoredNote, kind: Kind, time: float) -> None:
        """Put a new note straight in the archive."""
        self._join(None, time)
        if old := self.by_key.get(note.key):
            self.take_out(old, "replaced")
        self._enter(note, kind, None)
        self.let_go(note, "evicted")

    def open_archive(self, notes: Sequence[StoredNote]) -> None:
        """From now on, keep evicted notes searchable. These are the ones so far, with entries."""
        self.archive = Store(self._aside_ledger)
        for note in notes:
            was_changed = note in self.changed
            self.set_aside(note, "archived", note.reason)
            if not was_changed:
                del self.changed[note]

    def adopt(self, notes: Sequence[StoredNote], refusal: Reason = "declined") -> None:
        """Offer notes that have their entries, and belong to no task."""
        self.by_entry.update((note.entry, note) for note in notes)
        self.harness.adopt(note.entry for note in notes)
        self._settle(notes, refusal)

    def restore(self, note: StoredNote, kind: Kind, time: float, *, pinned: bool) -> None:
        """Room is made first, or the policy might just evict the same note again."""
        self._join(None, time)
        if old := self.by_key.get(note.key):
            self.take_out(old, "replaced")
        self.harness.resize(self.room - note.tokens)
        self._settle()
        self._enter(note, kind, None)
        if pinned:
            self.set_aside(note, "pinned")
        self.harness.resize(self.room)
        if not pinned:
            self.adopt([note])

    def remove(self, keys: Sequence[str], state: State, reason: Reason = "") -> None:
        self.end_task()
        for key in keys:
            if note := self.by_key.get(key):
                self.take_out(note, state, reason)
                if state == "archived" and self.archive is not None:
                    self.set_aside(note, state, reason)

    def end_task(self) -> None:
        self.harness.end_task()
        self._settle()

    def change(self, settings: Settings) -> None:
        """Go on with another budget, or with `watch` on or off. The policy keeps its state."""
        self.end_task()  # so that the latest uses count
        self.settings = settings
        self.harness.resize(self.room)
        self._settle(eviction="budget cut")

    def take_back(self, note: StoredNote, kind: Kind) -> None:
        """Offer a note that was let go once more. It keeps its age, by which searches rank it."""
        written_at = now = self.harness.ledger.now
        if note.id in self.by_id:
            written_at = note.entry.written_at
            self.take_out(note, "archived")
        self._enter(note, kind, None).set_history(written_at, now, 0)
        self.adopt([note], refusal="evicted")

    def label(self, vector: Floats) -> int:
        if not self._needs_labels:
            return 0
        self.clusters = self.clusters or OnlineClusters(len(vector), *CLUSTERING)
        return self.clusters.assign(vector)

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

    def _write(self, note: StoredNote, kind: Kind, label: int | None) -> None:
        old = self.by_key.get(note.key)
        is_too_large = note.tokens > self.room  # the policy might evict all else for nothing
        if old and (old.state != "held" or old is note or is_too_large):
            self.take_out(old, "replaced")
        entry = self._enter(note, kind, label)
        if is_too_large:
            self.let_go(note, "too large")
            return
        self.harness.write([entry])
        if old and old is not note and old.state == "held" and old.entry.held and not entry.held:
            self.harness.adopt([entry])  # it was taken for a repeat of the note that it replaces
        self._settle([note])

    def _bring_back(self, needed: Sequence[StoredNote | None]) -> list[StoredNote]:
        """Offer the policy the evicted notes among these. That ends the open task."""
        if self.settings.watch:
            return []
        evicted = [note for note in needed if note and note.state == "archived"]
        for note in evicted:
            self.end_task()
            if note.tokens <= self.room and note.reason != "duplicate":
                self.take_back(note, note.entry.kind)
        return evicted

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

    def _join(self, task: int | None, time: float) -> int | None:
        """Return the open task's label if it is this `task`. Else end it.

        A note of the latest task counts no new one, even if that task was ended early.
        """
        if self.harness.open_task and task is not None and task == self.latest_task:
            return self.harness.open_task.task.label
        self.end_task()
        if task != self.tasks - 1:
            self.harness.wait_until(self._next_number(time))
        return None

    def _enter(self, note: StoredNote, kind: Kind, label: int | None) -> Entry:
        label = self.label(note.vector) if label is None else label
        self.by_entry[note.enter(kind, label, self.harness.ledger.now)] = note
        return note.entry

    def _ranked(
        self, task: Task, context: Sequence[Entry], archived: bool, where: Metadata | None
    ) -> dict[StoredNote, float]:
        others: list[Store | None] = [self.aside, self.archive if archived else None]
        if where:
            notes = (n for n in self.by_id.values() if archived or n.state != "archived")
            chosen = (note.entry for note in notes if matches(note.metadata, where))
            context, others = [], [Selection(chosen, self.harness)]
        scores = self.harness.merged(task, context, list(filter(None, others)))
        return {self.by_entry[entry]: score for entry, score in scores.items()}

    def _held(self, ids: Sequence[int]) -> list[Entry]:
        notes = filter(None, map(self.by_id.get, ids))
        return [note.entry for note in notes if note.state == "held"]

    def _next_number(self, time: float) -> int:
        number, self.tasks = self.tasks, self.tasks + 1
        self.days.add(number, time)
        return number

    def _shorten(self, entry: Entry, tokens: int) -> tuple[str | None, str]:
        note = self.by_entry[entry]
        self.changed[note] = None
        return note.shortened(tokens)
