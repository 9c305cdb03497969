"""Run a policy for a world or an agent, and enforce the rules."""

import math
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from operator import attrgetter
from pathlib import Path

from overwinter.memory.entry import Entry
from overwinter.memory.policy import Outcome, Policy, Task, Truth
from overwinter.memory.store import Memory, PolicyError, Shorten, Store
from overwinter.seeding import generator

_PLAIN = (str, int, float, type(None), tuple, list, dict, Path)
_move_to_end = OrderedDict.move_to_end  # looked up once, since a task calls it for each entry shown

Contexts = Sequence[Sequence[Entry]]


class Harness:
    """For each task, a world or an agent calls `contexts`, tries them, and calls `finish`.

    Tasks may overlap, and entries may come and go between the two calls. The policy sees none of
    that: its `learn` always follows its `contexts` for the same task, and time never goes back.
    """

    def __init__(
        self,
        policy: Policy,
        *,
        budget: int,
        seed: int,
        top_k: int,
        days: Sequence[float],
        halving_fidelity: float,
        truth: Truth | None,
        shorten: Shorten | None = None,
    ) -> None:
        limit = math.inf if policy.privilege == "no budget" else budget
        self.memory = Memory(limit, top_k, days, halving_fidelity, shorten)
        self.peak_tokens = 0
        self.policy = policy
        # Taken before `start` adds state. Saved state holds only for the same ones.
        self.parameters = {
            name: repr(value) for name, value in vars(policy).items() if isinstance(value, _PLAIN)
        }
        _speed_up_attributes(policy)
        self._open: Task | None = None  # the task that the policy expects to learn from next
        policy.memory = self.memory
        policy.rng = generator(seed, "policy")
        policy._truth = truth if policy.privilege == "truth" else None
        self._start()
        self._uses_default_contexts = type(policy).contexts is Policy.contexts

    def entries(self) -> list[Entry]:
        """All that the policy holds."""
        return list(self.memory._held)

    def contexts(self, task: Task) -> Contexts:
        memory = self.memory
        memory._now = task.now
        self._open = task
        policy = self.policy
        if self._uses_default_contexts and "contexts" not in policy.__dict__:
            store = policy.store
            if type(store) is Store and store._memory is memory:
                return [store.search(task.query)]  # that cannot break a rule, so it needs no check
        return self._checked(policy.contexts(task), task)

    def finish(self, task: Task, outcome: Outcome) -> None:
        """Record the use of the context, and let the policy learn."""
        if task is not self._open:
            task, outcome = self._reopen(task, outcome)
        self._open = None
        memory, now = self.memory, task.now
        # Backwards, so that the best match counts as the latest used.
        for entry in reversed(outcome.context):
            if entry._used_at != now:
                entry._used_at = now
                entry._uses += 1
                _move_to_end(entry._queue, entry)
        memory._offers = list(outcome.offers)
        self.policy.learn(task, outcome)
        memory._offers.clear()
        if memory._tokens > self.peak_tokens:
            self._note_peak()

    def adopt(self, entries: Iterable[Entry]) -> None:
        """Offer entries that no task of this run wrote. The policy may let any of them go."""
        memory, self._open = self.memory, None
        idlest_first = sorted(entries, key=attrgetter("used_at"))
        for entry in idlest_first:
            memory._now = entry._used_at = max(entry._used_at, memory._now)
            memory._offers, entry._removed = [entry], False
            self.policy.adopt(entry)
            memory._offers.clear()
            if memory._tokens > self.peak_tokens:
                self._note_peak()
        if len(idlest_first) > 1:  # a store iterates in the order of writing
            for store in {entry._holder for entry in _still_held(idlest_first)}:
                by_age = sorted(store, key=attrgetter("written_at"))
                store._by_key = {entry.key: entry for entry in by_age}

    def remove(self, entry: Entry) -> None:
        """Take an entry away, as a user who deletes a note does."""
        self.memory.drop(entry)
        entry._removed, self._open = True, None
        cls = type(self.policy)
        if cls.on_removed is Policy.on_removed and cls.start is not Policy.start:
            self._start_again()
        else:
            self.policy.on_removed(entry)

    def replace(self, old: Entry, new: Entry) -> None:
        self.remove(old)
        self.adopt([new])

    def _checked(self, contexts: Contexts, task: Task) -> Contexts:
        memory = self.memory
        shows_removed = False
        try:
            well_formed = len(contexts) > 0
            for context in contexts:
                if len(context) > memory._top_k:
                    raise PolicyError(
                        f"it showed {len(context)} entries at task {task.now}, "
                        f"and `top_k` is {memory._top_k}"
                    )
                for entry in context:
                    if entry._holder is None or entry._holder._memory is not memory:
                        if not entry._removed:
                            raise PolicyError(f"it showed {entry}, which it does not hold")
                        shows_removed = True
        except (TypeError, AttributeError):
            well_formed = False
        if not well_formed:
            raise PolicyError(
                "`contexts` must return a list of one or more lists of entries, "
                f"and returned {contexts!r:.80}"
            )
        return [_still_held(context) for context in contexts] if shows_removed else contexts

    def _start(self) -> None:
        self.policy.store = self.memory.new_store()
        self.policy.start()

    def _start_again(self) -> None:
        memory, entries = self.memory, self.entries()
        for entry in entries:
            memory.drop(entry)
        now, memory._now = memory._now, 0
        self._start()
        self.adopt(entries)
        memory._now = now

    def _reopen(self, task: Task, outcome: Outcome) -> tuple[Task, Outcome]:
        """Show the policy a task again, because memory or time has changed since it began."""
        task = task._replace(now=max(task.now, self.memory._now))
        shared = [len(set(each).intersection(outcome.context)) for each in self.contexts(task)]
        for entry in outcome.offers:
            entry._written_at = entry._used_at = task.now
        return task, outcome._replace(
            context=_still_held(outcome.context),
            choice=max(range(len(shared)), key=lambda n: (shared[n], n == outcome.choice)),
            helped=None if outcome.helped is None else _still_held(outcome.helped),
        )

    def _note_peak(self) -> None:
        memory = self.memory
        if memory._tokens > memory._budget:
            raise PolicyError(
                f"it held {memory._tokens} tokens after task {memory._now}, "
                f"over its budget of {memory._budget}"
            )
        self.peak_tokens = memory._tokens


def _speed_up_attributes(policy: Policy) -> None:
    """Refill its dictionary. Otherwise, after `vars`, Python 3.11 reads its attributes slowly."""
    attributes = vars(policy).copy()
    vars(policy).clear()
    vars(policy).update(attributes.items())


def _still_held(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.held]
