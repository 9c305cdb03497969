"""The notes of one namespace in RAM: those that the policy holds, and those set aside from it."""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any, cast

from overwinter.arrays import Floats
from overwinter.live.days import Days
from overwinter.live.notes import Reason, Record, State
from overwinter.live.settings import Settings
from overwinter.memory.entry import Entry
from overwinter.memory.harness import Harness
from overwinter.memory.store import Memory
from overwinter.memory.task import Outcome, Task

SEED = 0  # for a policy's random numbers
_STEP = 0.8  # the share of a memory that is left after one step down to a smaller budget


class _Held(dict[Entry, None]):
    """The harness's set of held entries, which also records each entry that leaves it."""

    def __init__(self, entries: Iterable[Entry], left: list[Entry]) -> None:
        super().__init__(dict.fromkeys(entries))
        self._left = left

    def __delitem__(self, entry: Entry) -> None:
        super().__delitem__(entry)
        self._left.append(entry)


class Keeper:
    """Holds a namespace's notes, and runs the policy on them.

    Pinned notes, and those that watching has spared, are set aside: recalls find them, but the
    policy never sees them. The policy's budget is what the pinned notes leave.
    """

    def __init__(self, settings: Settings, days: Days) -> None:
        self.settings, self.days = settings, days
        self.harness = Harness(
            settings.make_policy(),
            budget=settings.budget,
            seed=SEED,
            top_k=settings.top_k,
            days=cast(Any, days),
            halving_fidelity=0.5,
            truth=None,
            shorten=self._shorten,
        )
        self.by_key: dict[str, Record] = {}
        self.by_entry: dict[Entry, Record] = {}
        self.changed: dict[Record, Reason] = {}  # since the rows were last written
        self.pinned_tokens = 0
        self._aside = Memory(float("inf"), settings.top_k, (), 0.5).new_store()
        self._texts: Counter[str] = Counter()  # of the notes that the policy holds
        self._left: list[Entry] = []
        self.follow_harness()

    @property
    def tokens(self) -> int:
        return self.harness.memory.tokens + self._aside.tokens

    def follow_harness(self) -> None:
        memory = self.harness.memory
        memory._held = _Held(memory._held, self._left)

    def in_order(self) -> list[Record]:
        """The records, in an order that restores them so that searches break ties as before."""
        return [self.by_entry[entry] for entry in (*self.harness.entries(), *self._aside._by_row)]

    def context(self, task: Task, limit: int) -> list[Record]:
        """The policy's first context for a task, with at most `limit` notes."""
        self.harness.memory._top_k = limit
        found = [self.by_entry[entry] for entry in self.harness.contexts(task)[0]]
        self.harness.memory._top_k = self.settings.top_k
        self.settle([])
        return found

    def with_aside(self, context: Sequence[Entry], query: Floats, limit: int) -> list[Record]:
        """Merge the set-aside notes into a context, each before the first less similar note."""
        shown = list(context)
        for entry in self._aside.search(query, limit):
            near = query.dot(entry.vector)
            farther = (n for n, each in enumerate(shown) if query.dot(each.vector) < near)
            shown.insert(next(farther, len(shown)), entry)
        return [self.by_entry[entry] for entry in shown[:limit]]

    def finish(self, task: Task, outcome: Outcome, offer: Record | None) -> None:
        offers = [offer] if offer else []
        self._introduce(offers)
        self.harness.finish(task, outcome)
        self.settle(offers)

    def adopt(self, records: Sequence[Record], refusal: Reason = "declined") -> None:
        self._introduce(records)
        self.harness.adopt(record.entry for record in records)
        self.settle(records, refusal)

    def pin(self, record: Record) -> None:
        if old := self.by_key.get(record.key):
            self.remove(old)
        self.make_room(record)
        self.place(record, "pinned")

    def make_room(self, record: Record) -> None:
        self.harness.memory._budget -= record.tokens
        self._fit(record.entry)

    def change(self, settings: Settings, spared: Mapping[int, Reason]) -> None:
        """Go on with another budget, or with `watch` on or off. The policy keeps its state.

        `spared` says why each spared note was let go, by id. A larger budget takes them back in
        that order.
        """
        has_grown = settings.budget > self.settings.budget
        self.settings = settings
        self._shrink()
        memory, records = self.harness.memory, {each.id: each for each in self.by_key.values()}
        for number, reason in spared.items():
            record = records[number]
            has_room = has_grown and record.tokens <= memory.budget - memory.tokens
            if has_room and reason != "duplicate":
                self.move(record, "waiting")
                self.adopt([record], refusal="evicted")
            elif not settings.watch:
                self.move(record, "archived", reason)

    def remove(self, record: Record) -> None:
        was_held = record.state == "held"
        self.move(record, "dead")
        if was_held:
            self.harness.remove(record.entry)
            self.settle([])

    def place(self, record: Record, state: State) -> None:
        """Add a record to the indexes. If its state is `held`, the policy must hold it too."""
        record.state = state
        self.by_key[record.key] = record
        if state == "held":
            self._texts[record.text] += 1
        else:
            entry = record.enter(record.entry.kind, record.entry.label, record.entry.written_at)
            self._aside._memory._offers = [entry]
            self._aside.add(entry)
        self.by_entry[record.entry] = record
        if state == "pinned":
            self.pinned_tokens += record.tokens
            self._set_budget()
        self.changed.setdefault(record, "")

    def move(self, record: Record, state: State, reason: Reason = "") -> None:
        """Change a record's state, and take it out of the indexes unless it is only spared."""
        if self.by_key.get(record.key) is record:
            del self.by_key[record.key]
        self.by_entry.pop(record.entry, None)
        if record.state == "held":
            self._texts[record.text] -= 1
            if not self._texts[record.text]:
                del self._texts[record.text]
        elif record.state in ("pinned", "spared"):
            self._aside._memory.drop(record.entry)
        if record.state == "pinned":
            self.pinned_tokens -= record.tokens
            self._set_budget()
        record.state, self.changed[record] = state, reason
        if state == "spared":
            self.place(record, state)

    def let_go(self, record: Record, reason: Reason) -> None:
        self.move(record, "spared" if self.settings.watch else "archived", reason)

    def settle(self, offers: Sequence[Record], refusal: Reason = "declined") -> None:
        """Bring the records into line with what the policy has just done."""
        for new in offers:
            if old := self.by_key.get(new.key):
                self._replace(old, new)
        for new in offers:
            if new.entry.held:
                self.place(new, "held")
        for entry in self._left:
            record = self.by_entry.get(entry)
            if record and record.state == "held" and not entry.held:
                self.let_go(record, "evicted")
        self._left.clear()
        for new in offers:
            if new.state == "waiting":
                self.let_go(new, "duplicate" if new.text in self._texts else refusal)

    def _shrink(self) -> None:
        """Bring the policy within the budget that the settings now have."""
        harness, memory = self.harness, self.harness.memory
        for entry in harness.entries():  # these go first, or smaller ones would go for nothing
            if entry.held and entry.tokens > self.settings.budget - self.pinned_tokens:
                self.let_go(self.by_entry[entry], "too large")
                harness.remove(entry)
        self._set_budget()
        while memory.excess:  # in steps, since a policy may rank again only as it gets smaller
            memory._budget = max(memory.budget, int(_STEP * memory.tokens))
            self._fit(harness.entries()[0])
        self.settle([])

    def _fit(self, like: Entry) -> None:
        """Make the policy evict down to a reduced budget, by running a task that offers nothing."""
        harness, memory = self.harness, self.harness.memory
        if memory.excess:
            # Skips the budget check: some policies evict only on an offer.
            harness.peak_tokens = sys.maxsize
            harness.finish(Task(memory._now, like.label, like.vector), Outcome(None, [], 0, []))
        for entry in sorted(harness.entries(), key=attrgetter("used_at")) if memory.excess else ():
            if memory.excess and entry.held:
                harness.remove(entry)
        self._set_budget()
        self.settle([])

    def _replace(self, old: Record, new: Record) -> None:
        """Replace the note with the same key.

        A changed text goes even if the new one is declined.
        """
        if old.state == "held" and old.entry.held:
            if not new.entry.held and old.text == new.text:
                self.move(new, "dead")
                return
            self.harness.remove(old.entry)
        self.move(old, "dead")

    def _introduce(self, records: Sequence[Record]) -> None:
        for record in records:
            record.state = "waiting"
            self.by_entry[record.entry] = record

    def _set_budget(self) -> None:
        self.harness.memory._budget = self.settings.budget - self.pinned_tokens
        self.harness.peak_tokens = 0  # it checks the budget only at a new peak

    def _shorten(self, entry: Entry, tokens: int) -> str:
        record = self.by_entry[entry]
        self.changed.setdefault(record, "")
        return record.entry_text(tokens)
