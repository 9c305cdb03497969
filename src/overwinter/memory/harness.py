"""Run a policy and a search for a world or an agent, and enforce the rules."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path

from overwinter.memory.entry import Entry
from overwinter.memory.ledger import Ledger, Listener, PolicyError
from overwinter.memory.memory import Memory, Shorten
from overwinter.memory.merging import HeldAnswers, crediting
from overwinter.memory.policy import Policy, Truth, check_takes_search
from overwinter.memory.search import Match, Search
from overwinter.memory.store import Store
from overwinter.memory.task import Outcome, Task
from overwinter.seeding import generator

_PLAIN = (str, int, float, type(None), tuple, list, dict, Path)
_STEP = 0.8  # the share of a memory that is left after one step down to a smaller budget

Contexts = Sequence[Sequence[Entry]]


@dataclass(eq=False, slots=True)
class OpenTask:
    task: Task
    outcome: Outcome  # so far
    counted: Sequence[Entry] = ()  # the uses that it has had, if it has ended once before


class Harness:
    """Takes three kinds of event, in any order: `ask`, `report` and `write`.

    A question opens a task, and the next event of any other task ends it. The policy then learns of
    it in one call, with whatever report it had, and with the notes that ended it. So `learn` always
    follows `contexts` for the same task, time never goes back, and no note waits.
    """

    def __init__(
        self,
        policy: Policy,
        *,
        budget: float,
        seed: int,
        top_k: int,
        days: Sequence[float],
        search: Search | None = None,
        merge: bool = False,
        halving_fidelity: float = 0.5,
        truth: Truth | None = None,
        shorten: Shorten | None = None,
        trusts_kinds: bool = False,
        has_text: bool = True,
        listener: Listener | None = None,
    ) -> None:
        if search is None and has_text:
            search = policy.own_search()
        self.policy, self.search = policy, search
        # Taken before `start` adds state. Saved state holds only for the same ones.
        self.parameters = [_parameters(policy), search and _parameters(search), merge]
        self.answers, self._merges = HeldAnswers(), merge and not policy.merges_answers()
        answers = self.answers if merge or listener is not None else None  # or nothing asks
        listeners = [each for each in (search, answers, listener) if each is not None]
        limit = math.inf if policy.privilege == "no budget" else budget
        self.ledger = Ledger(limit, top_k, listeners)
        self.memory = policy.memory = Memory(
            self.ledger,
            days,
            halving_fidelity,
            shorten,
            has_search=search is not None,
            trusts_kinds=trusts_kinds,
        )
        self.peak_tokens = 0
        self.open_task: OpenTask | None = None
        policy.rng = generator(seed, "policy")
        if policy.privilege == "truth" and truth is not None:
            policy.truth = truth
        if search is not None:
            check_takes_search(type(policy))
            search.start()
        self._start_policy()

    def ask(self, task: Task) -> Contexts:
        """Open a task, and return the contexts to try. Without a report, the first counts."""
        if self.open_task:
            self.end_task()
        contexts = self._contexts(task)
        self.open_task = OpenTask(task, Outcome.unknown(contexts[0]))
        return contexts

    def report(
        self,
        task: Task,
        context: Sequence[Entry],
        quality: float | None = None,
        helped: Sequence[Entry] | None = None,
        choice: int = 0,
    ) -> None:
        """Say which context a task got, and how it went. A task that has ended is opened again."""
        if self.open_task is None or self.open_task.task is not task:
            self.end_task()
            task = replace(task, now=max(task.now, self.ledger.now))
            shared = [len(set(each).intersection(context)) for each in self._contexts(task)]
            choice = max(range(len(shared)), key=lambda n: (shared[n], n == choice))
            context, helped = _still_held(context), helped and _still_held(helped)
            self.open_task = OpenTask(task, Outcome.unknown(), counted=context)
        outcome = self.open_task.outcome
        outcome.context, outcome.choice, outcome.helped = context, choice, helped
        if quality is not None:
            outcome.quality, outcome.quality_known = quality, True

    def write(self, notes: Sequence[Entry]) -> None:
        """Offer notes, as the open task's if there is one."""
        if self.open_task is None and all(note.answer is None for note in notes):
            self.adopt(notes)
        else:  # a repeated answer shows a need, even where no question led to it
            (self.open_task or self._open_for(notes[0])).outcome.offers = notes
            self.end_task()

    def repeat(self, note: Entry) -> None:
        """A held note was written again, which counts as a need of it."""
        open_task = self.open_task or self._open_for(note)
        if note.held:
            open_task.outcome = crediting(open_task.outcome, note)
        self.end_task()

    def end_task(self) -> None:
        """Let the search and the policy learn from the open task, if there is one."""
        ended, self.open_task = self.open_task, None
        if ended is None:
            return
        task, outcome = ended.task, ended.outcome
        if self.search is not None:
            self.search.learn(task, outcome)
        if self._merges:
            outcome = self.answers.merge(outcome)
        used, counted = outcome.context, ended.counted
        _count_uses([e for e in used if e not in counted] if counted else used, task.now)
        self.ledger.offers = list(outcome.offers)
        self.policy.learn(task, outcome)
        self._check_budget()

    def resume(self, open_task: OpenTask) -> None:
        """After a restart, work out again what the saved state leaves out about the open task."""
        if type(self.policy).get_state is not Policy.get_state:
            self._contexts(open_task.task)
        elif self.search is not None:
            self.find(open_task.task, self.policy.store)
        self.open_task = open_task

    def adopt(self, entries: Iterable[Entry]) -> None:
        """Offer entries that no task of this run wrote. The policy may let any of them go."""
        self.end_task()
        ledger, idlest_first = self.ledger, sorted(entries, key=attrgetter("used_at"))
        for entry in idlest_first:
            ledger.now = max(entry.used_at, ledger.now)
            entry.set_history(entry.written_at, ledger.now, entry.uses)
            ledger.offers, entry.was_removed = [entry], False
            self.policy.adopt(entry)
            self._check_budget()
        if len(idlest_first) > 1:
            for store in {entry.store for entry in idlest_first if entry.store is not None}:
                store.sort_by_age()

    def remove(self, entry: Entry) -> None:
        """Take an entry away, as a user who deletes a note does."""
        self.end_task()
        if not entry.held:
            return
        self.memory.drop(entry)
        entry.was_removed = True
        cls = type(self.policy)
        if cls.on_removed is Policy.on_removed and cls.start is not Policy.start:
            self._start_again()
        else:
            self.policy.on_removed(entry)

    def resize(self, budget: float) -> None:
        """Go on with another budget. The policy keeps its state, and chooses what must go."""
        self.end_task()
        ledger = self.ledger
        for entry in self.memory.entries() if ledger.tokens > budget else ():
            if entry.tokens > budget:  # these go first, or smaller ones would go for nothing
                self.remove(entry)
        while ledger.tokens > budget:  # in steps, since a policy may rank only as it gets smaller
            ledger.budget = max(budget, int(_STEP * ledger.tokens))
            like = next(iter(ledger.held))
            self._contexts(task := Task(ledger.now, like.label, like.vector))
            self.policy.learn(task, Outcome.unknown())
            for entry in sorted(ledger.held, key=attrgetter("used_at")):
                if self.memory.excess:  # some policies evict only on an offer
                    self.remove(entry)
        ledger.budget = budget

    def wait_until(self, now: int) -> None:
        """Let time pass, with no task."""
        self.end_task()
        self.ledger.now = max(now, self.ledger.now)

    def find(self, task: Task, store: Store) -> Sequence[Match]:
        """What the search finds in one store."""
        assert self.search is not None
        found = self.search.find(task, store, self.ledger.top_k)
        try:
            matches = [(note, float(score)) for note, score in found]
        except (TypeError, ValueError):
            raise PolicyError(
                f"`find` must return pairs of a note and its score, and returned {found!r:.80}"
            ) from None
        for note, _ in matches:
            if note not in store:
                raise PolicyError(f"`find` returned {note!r}, which is not in the store given")
        return matches

    def _contexts(self, task: Task) -> Contexts:
        self.ledger.now = task.now
        if self.search is None:
            return self._checked(self.policy.contexts(task), task)
        stores = self.policy.stores_for(task)
        return self._checked([[note for note, _ in self.find(task, s)] for s in stores], task)

    def _checked(self, contexts: Contexts, task: Task) -> Contexts:
        held, top_k = self.ledger.held, self.ledger.top_k
        shows_removed = False
        try:
            well_formed = len(contexts) > 0
            for context in contexts:
                if len(context) > top_k:
                    raise PolicyError(
                        f"it showed {len(context)} entries at task {task.now}, "
                        f"and `top_k` is {top_k}"
                    )
                for entry in context:
                    if entry not in held:
                        if not entry.was_removed:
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

    def _open_for(self, note: Entry) -> OpenTask:
        """Open a task that shows nothing, for a note that no question led to."""
        self._contexts(
            task := Task(self.ledger.now, note.label, note.vector, note.cue or note.body)
        )
        self.open_task = OpenTask(task, Outcome.unknown())
        return self.open_task

    def _start_policy(self) -> None:
        self.policy.store = self.memory.new_store()
        self.policy.start()

    def _start_again(self) -> None:
        entries = self.memory.entries()
        for entry in entries:
            self.memory.drop(entry)
        now, self.ledger.now = self.ledger.now, 0
        self._start_policy()
        self.adopt(entries)
        self.ledger.now = now

    def _check_budget(self) -> None:
        ledger = self.ledger
        ledger.offers.clear()
        if ledger.tokens > ledger.budget:
            raise PolicyError(
                f"it held {ledger.tokens} tokens after task {ledger.now}, "
                f"over its budget of {ledger.budget}"
            )
        if ledger.tokens > self.peak_tokens:
            self.peak_tokens = ledger.tokens


def _count_uses(context: Sequence[Entry], now: int) -> None:
    for entry in reversed(context):  # so that the best match counts as the latest used
        if entry.used_at != now:
            entry.used_at = now
            entry.uses += 1
        if entry.queue is not None:
            entry.queue.move_to_end(entry)


def _parameters(part: Policy | Search) -> dict[str, str]:
    return {name: repr(value) for name, value in vars(part).items() if isinstance(value, _PLAIN)}


def _still_held(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.held]
