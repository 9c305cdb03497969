"""The events that change the notes of one namespace in RAM.

The process that makes a call, all that replay it, and the `questions` world run this same code.
Time counts tasks: each question is one, and so is each note that no question led to.
"""

from collections.abc import Sequence

from overwinter.arrays import Floats
from overwinter.live.days import Days
from overwinter.live.notes import Metadata, Reason, State, StoredNote
from overwinter.live.placement import Placement
from overwinter.live.settings import Settings
from overwinter.live.showing import matches, within
from overwinter.memory.entry import Entry, Kind
from overwinter.memory.policy import Truth
from overwinter.memory.task import Task
from overwinter.signals.clustering import OnlineClusters

_NEEDED = 0.5  # the score at which an evicted note that comes first is offered again
CLUSTERING = 0.2, 256  # the threshold and the most labels, as in the `cases` world


class NoteIndex(Placement):
    def __init__(
        self,
        settings: Settings,
        days: Days,
        tasks: int = 0,
        seed: int = 0,
        truth: Truth | None = None,
    ) -> None:
        super().__init__(settings, days, seed, truth)
        self.days, self.tasks, policy = days, tasks, self.harness.policy
        self.scores: dict[StoredNote, float] = {}  # of the notes that the latest recall showed
        self.latest_task: int | None = None  # the number of the one that the harness opened last
        self.clusters: OnlineClusters | None = None
        is_built_in = type(policy).__module__.startswith("overwinter.")
        self._needs_labels = "labels" in policy.requires or not is_built_in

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

    def write(
        self, note: StoredNote, kind: Kind, task: int | None, time: float, *, imported: bool = False
    ) -> None:
        """Offer the policy a note, in place of any with its key. It may be the note of a `task`."""
        self._write(note, kind, self._join(task, time), imported=imported)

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

    def _write(
        self, note: StoredNote, kind: Kind, label: int | None, *, imported: bool = False
    ) -> None:
        old = self.by_key.get(note.key)
        is_too_large = note.tokens > self.room  # the policy might evict all else for nothing
        if old and (old.state != "held" or old is note or is_too_large):
            self.take_out(old, "replaced")
        entry = self._enter(note, kind, label)
        entry.imported = imported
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
        if where:
            notes = (n for n in self.by_id.values() if archived or n.state != "archived")
            chosen = [note.entry for note in notes if matches(note.metadata, where)]
            scores = self.harness.among(task, chosen)
        else:
            others = [self.aside, self.archive if archived else None]
            scores = self.harness.merged(task, context, list(filter(None, others)))
        return {self.by_entry[entry]: score for entry, score in scores.items()}

    def _held(self, ids: Sequence[int]) -> list[Entry]:
        notes = filter(None, map(self.by_id.get, ids))
        return [note.entry for note in notes if note.state == "held"]

    def _next_number(self, time: float) -> int:
        number, self.tasks = self.tasks, self.tasks + 1
        self.days.add(number, time)
        return number
