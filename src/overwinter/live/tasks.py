"""Turns an agent's calls into the tasks that a policy knows.

In a study a task's outcome and its note reach the policy together, in one `learn`. An agent calls
`report` and `remember` apart, in either order, or not at all. So whichever comes first waits for
the other, until any other call is made. A part that comes later than that is delivered alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from overwinter.arrays import Floats
from overwinter.live import limits
from overwinter.live.keeper import Keeper
from overwinter.live.notes import Record
from overwinter.memory.entry import Kind
from overwinter.memory.task import Outcome, Task
from overwinter.signals.clustering import OnlineClusters

_PATIENCE = 64  # how many later recalls to wait for a task's report
_PAUSE = 3_600  # seconds since the last task, after which a note gets a date of its own
_CLUSTER_THRESHOLD, _MOST_LABELS = 0.2, 256  # as in the `cases` world


@dataclass(eq=False, slots=True)
class Pending:
    """A task that still lacks its report or its note. Notes are given by id."""

    task: Task
    context: list[tuple[int, str]]  # what the policy chose: ids and keys
    shown: list[tuple[int, str]]  # what the agent got
    is_reported: bool = False
    has_note: bool = False
    quality: float | None = None
    helped: list[int] | None = None


class Tasks:
    def __init__(self, keeper: Keeper, count: int = 0) -> None:
        self.keeper = keeper
        self.count = count
        self.pending: dict[int, Pending] = {}
        self.unlearned: dict[int, Pending] = {}  # those that the policy has not been told of
        self.by_query: dict[str | None, Pending] = {}  # the latest that lacks its note
        self.half_done: Pending | None = None  # has one part, and waits for the other
        self.waiting: tuple[Record, Kind | None] | None = None  # its note, if that is the part
        self.clusters: OnlineClusters | None = None
        # What the agent has done so far. A note waits for its report only if one is likely to come.
        self.reports = self.reports_after_notes = self.has_written = False
        policy = keeper.harness.policy
        is_built_in = type(policy).__module__.startswith("overwinter.")
        self._needs_labels = "labels" in policy.requires or not is_built_in

    def recall(
        self, query: str, vector: Floats, time: float, keys: list[str] | None, limit: int | None
    ) -> list[Record]:
        """Begin a task. If another search chose the notes, `keys` names them."""
        keeper = self.keeper
        self.end_due()
        task = Task(self._next_number(time), self.label(vector), vector, query)
        limit = limit or keeper.settings.top_k
        context = keeper.context(task, limit)
        if keys is None:
            shown = keeper.with_aside([record.entry for record in context], vector, limit)
        else:
            shown = [keeper.by_key[key] for key in dict.fromkeys(keys) if key in keeper.by_key]
        if not keeper.settings.watch:
            context = [record for record in shown if record.state == "held"]
        pending = Pending(task, _names(context), _names(shown))
        self.pending[task.now] = self.unlearned[task.now] = self.by_query[query] = pending
        return shown

    def report(self, number: int, helped: list[str] | None, success: bool | None) -> list[Record]:
        """Record a task's report. Returns the notes that helped and are still in memory."""
        pending = self.pending[number]
        self.reports = True
        self.reports_after_notes |= pending.has_note
        self.end_due(but=pending)
        credited = [each for each in self._here(pending.shown) if each.key in (helped or ())]
        is_hit = bool(helped)
        if helped is not None:
            pending.helped = [record.id for record in credited]
            if self.keeper.settings.watch:  # what the policy's own choice would have achieved
                texts = {record.text for record in credited}
                pending.helped = [r.id for r in self._here(pending.context) if r.text in texts]
                is_hit = bool(pending.helped) or any(r.state == "pinned" for r in credited)
        pending.is_reported, pending.quality = True, float(is_hit if success is None else success)
        if pending.has_note:
            self._learn(pending)
        else:
            self.half_done = self.unlearned[number] = pending
        return credited

    def write(self, record: Record, kind: Kind | None, is_pinned: bool, time: float) -> None:
        """Offer a note.

        It belongs to the latest task that has its cue as query, and no note yet.
        """
        keeper = self.keeper
        pending = self.by_query.pop(record.cue, None)
        if pending and (is_pinned or pending.task.now not in self.unlearned):
            self.end_due()
        else:
            self.end_due(but=pending)
        if pending:
            pending.has_note = True
        if pending and not is_pinned and pending.task.now in self.unlearned:
            record.enter(kind or "skill", pending.task.label, pending.task.now)
            self.half_done, self.waiting = pending, (record, kind)
            keeper.changed[record] = ""
            if pending.is_reported or (self.has_written and not self.reports_after_notes):
                self._learn(pending)
            self.has_written = True
            return
        label = pending.task.label if pending else None
        self.enter(record, kind or _kind_after(pending), time, label)
        if is_pinned:
            keeper.pin(record)
        elif pending:  # the policy has had its outcome, but can still learn from its text
            keeper.finish(pending.task._replace(), Outcome(None, [], 0, [record.entry]), record)
        else:
            keeper.adopt([record])
        if pending and pending.is_reported:
            self.drop(pending)

    def end_due(self, but: Pending | None = None) -> None:
        """Tell the policy of the tasks that need wait no longer."""
        if self.half_done and self.half_done is not but:
            self._learn(self.half_done)
        while self.unlearned:
            oldest = next(iter(self.unlearned.values()))
            if oldest is but or (self.reports and self.count - oldest.task.now <= _PATIENCE):
                break
            self._learn(oldest)

    def enter(self, record: Record, kind: Kind, time: float, label: int | None = None) -> None:
        """Make the entry for a note that comes between tasks, dated by the last task.

        A note before any task uses up task 0, or being shown in that task would not count as a
        later use. A note after a pause uses up a number too, or it would be old from the start.
        """
        harness, times = self.keeper.harness, self.keeper.days.times
        if times and time - times[-1] > _PAUSE:
            harness.memory._now, harness._open = self._next_number(time), None
        self.count = max(self.count, 1)
        label = self.label(record.vector) if label is None else label
        record.enter(kind, label, harness.memory._now)

    def label(self, vector: Floats) -> int:
        if not self._needs_labels:
            return 0
        self.clusters = self.clusters or new_clusters(len(vector))
        return self.clusters.assign(vector)

    def drop(self, pending: Pending) -> None:
        self.pending.pop(pending.task.now, None)
        self.unlearned.pop(pending.task.now, None)
        if self.by_query.get(pending.task.text) is pending:
            del self.by_query[pending.task.text]

    def _next_number(self, time: float) -> int:
        number, self.count = self.count, self.count + 1
        self.keeper.days.add(number, time)
        if old := self.pending.get(number - limits.REPORT_WITHIN - 1):
            self.drop(old)
        return number

    def _learn(self, pending: Pending) -> None:
        task, offer = pending.task, None
        self.unlearned.pop(task.now, None)
        if pending is self.half_done:
            if self.waiting:
                offer, kind = self.waiting
                offer.enter(kind or _kind_after(pending), task.label, task.now)
            self.half_done = self.waiting = None
        context = [record for record in self._here(pending.context) if record.state == "held"]
        helped = None
        if pending.helped is not None:
            helped = [record.entry for record in context if record.id in pending.helped]
        entries, offers = [record.entry for record in context], [offer.entry] if offer else []
        self.keeper.finish(task, Outcome(pending.quality, entries, 0, offers, helped), offer)
        if pending.is_reported and pending.has_note:
            self.drop(pending)

    def _here(self, names: Sequence[tuple[int, str]]) -> list[Record]:
        found = ((number, self.keeper.by_key.get(key)) for number, key in names)
        return [record for number, record in found if record and record.id == number]


def new_clusters(width: int) -> OnlineClusters:
    return OnlineClusters(width, _CLUSTER_THRESHOLD, _MOST_LABELS)


def _names(records: Sequence[Record]) -> list[tuple[int, str]]:
    return [(record.id, record.key) for record in records]


def _kind_after(pending: Pending | None) -> Kind:
    """The default kind of a task's note: an episode if memory served the task, else a skill."""
    was_served = pending and pending.quality and pending.helped != []
    return "episode" if was_served else "skill"
