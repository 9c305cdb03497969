"""Check a policy or a search against what a real agent does and no simulation, such as restarts."""

import math
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from functools import partial

from overwinter.arrays import frozen, unit
from overwinter.errors import LimitError, unknown
from overwinter.memory.codec import StateError
from overwinter.memory.entry import Entry, Kind
from overwinter.memory.harness import Harness
from overwinter.memory.ledger import PolicyError
from overwinter.memory.policies.lru import Lru
from overwinter.memory.policy import REQUIREMENTS, Policy, Task
from overwinter.memory.search import Search
from overwinter.memory.state import restore_state, save_state
from overwinter.plugins.loading import describe_failure
from overwinter.seeding import generator

_TASKS, _ANSWERS, _DIMENSIONS, _BUDGET, _TOP_K, _SEED = 240, 30, 16, 600, 3, 1000
_FOR_AGENTS = ("requires", "adopt", "on_removed", "get_state", "set_state")
_RESTARTS = (1, 7, 100, 171)

Make = Callable[[], Policy]
MakeSearch = Callable[[], Search | None]


@dataclass(frozen=True)
class Habits:
    """How an agent behaves. The chances are per task."""

    feedback: str = "notes"
    kinds: bool = True
    stable_keys: bool = True
    removes: float = 0
    replaces: float = 0
    moves: float = 0  # gives an entry another vector, as a policy built on this one might
    open_tasks: int = 0  # how many may be unfinished when the next begins
    restart: str | None = None


class _Work:
    """Tasks in bursts, with notes of any size from one token to more than the budget."""

    def __init__(self) -> None:
        rng = generator(_SEED, "work")
        bursts = rng.zipf(1.3, _TASKS) % _ANSWERS
        self.answers: list[int] = bursts.repeat(rng.integers(1, 6, _TASKS))[:_TASKS].tolist()
        topics = rng.standard_normal((_ANSWERS, _DIMENSIONS))[self.answers]
        self.queries = frozen(unit(topics + 0.5 * rng.standard_normal(topics.shape)))
        self.sizes: list[int] = (1 + rng.lognormal(3.5, 1.3, _TASKS)).astype(int).tolist()
        self._times = defaultdict(list)
        for time, answer in enumerate(self.answers):
            self._times[answer].append(time)

    def family(self, time: int) -> int:
        return self.answers[time]

    def needs(self, time: int) -> list[int]:
        return [self.answers[time]]

    def next_need(self, key: int, after: int) -> float:
        times = self._times[key % _ANSWERS]
        return next(iter(times[bisect_right(times, after) :]), math.inf)


class _Agent:
    def __init__(self, make: Make, habits: Habits, make_search: MakeSearch = lambda: None) -> None:
        self._make_search = make_search
        self._make, self._habits, self._work = make, habits, _Work()
        self._rng = generator(_SEED, "agent")
        self._harness = self._new_harness(_BUDGET)
        self._unfinished: deque[tuple[Task, list[Entry]]] = deque()
        self._shown: list[list[int]] = []

    def run(self) -> list[list[int]]:
        """Run all the tasks, and return the keys that each was shown."""
        for now, (answer, query) in enumerate(zip(self._work.answers, self._work.queries)):  # noqa: B905
            if self._habits.restart and now in _RESTARTS:
                self._restart()
            task = Task(now, answer % 5, query, f"task {now}, on topic {answer}")
            context = list(self._harness.ask(task)[0])
            self._shown.append([entry.key for entry in context])
            self._unfinished.append((task, context))
            self._meddle(now)
            while len(self._unfinished) > self._rng.integers(self._habits.open_tasks + 1):
                self._unfinished.rotate(int(self._rng.integers(3)))
                self._finish(*self._unfinished.pop())
        return self._shown

    def _new_harness(self, budget: int) -> Harness:
        return Harness(
            self._make(),
            budget=budget,
            seed=_SEED,
            top_k=_TOP_K,
            days=[time / 4 for time in range(_TASKS)],
            search=self._make_search(),
            truth=self._work,
        )

    def _finish(self, task: Task, context: list[Entry]) -> None:
        habits, answer = self._habits, self._work.answers[task.now]
        helped = [entry for entry in context if entry.key % _ANSWERS == answer]
        # A lesson now and then after a hit too, so that a held key comes back in another size.
        is_skill = not (habits.kinds and helped) or self._rng.random() < 0.3
        kind: Kind = "skill" if is_skill else "episode"
        is_stable = habits.stable_keys and (is_skill or self._rng.random() < 0.2)
        key = answer + _ANSWERS * (0 if is_stable else task.now + 1)
        quality = None if habits.feedback == "none" else float(bool(helped))
        told = helped if habits.feedback == "notes" else None
        self._harness.report(task, context, quality, told)
        size, now, body = self._work.sizes[task.now], self._harness.ledger.now, f"answer {answer}"
        note = Entry(key, kind, size, task.label, task.query, now, body, task.text, body)
        self._harness.write([note])

    def _meddle(self, now: int) -> None:
        """Remove, replace or move an entry in the middle of a task, usually one that it showed."""
        habits, harness, rng = self._habits, self._harness, self._rng
        entries = self._unfinished[-1][1] if rng.random() < 0.6 else harness.memory.entries()
        luck, place = rng.random(2)
        if not entries:
            return
        old, query = entries[int(place * len(entries))], self._work.queries[now]
        if luck < habits.removes:
            harness.remove(old)
        elif luck < habits.removes + habits.replaces:
            size, said = self._work.sizes[-now], (old.body, old.cue, old.answer)
            harness.remove(old)
            harness.adopt([Entry(old.key, old.kind, size, old.label, query, now, *said)])
        elif luck < habits.removes + habits.replaces + habits.moves and old.held:
            harness.memory.set_vector(old, old.vector + 0.3 * query)

    def _restart(self) -> None:
        old = self._harness
        if self._habits.restart == "from state":
            self._harness = self._new_harness(_BUDGET)
            restore_state(self._harness, save_state(old))
        else:
            self._harness = self._new_harness(_BUDGET - 2 * len(self._shown))
            notes = list(map(copy, old.memory.entries()))
            for note in notes:
                note.store = note.queue = None
            self._harness.adopt(notes)


def _survives(habits: Habits, make: Make) -> None:
    requires = make().requires
    if "helped" in requires:
        habits = replace(habits, feedback="notes")
    with _lenient_to_plain_policies(make, habits):
        _Agent(make, habits).run()


@contextmanager
def _lenient_to_plain_policies(make: Make, habits: Habits) -> Iterator[None]:
    """Report a failure as only a limit, if the policy does not claim to handle real agents."""
    cls = type(make())
    claims = any(getattr(cls, name) is not getattr(Policy, name) for name in _FOR_AGENTS)
    meddles = habits.removes or habits.replaces or habits.moves or habits.restart
    try:
        yield
    except StateError as error:
        raise LimitError(f"A restart would begin from its entries alone: {error}.") from None
    except Exception as error:
        if claims or not meddles:
            raise
        raise LimitError(
            "It runs in studies, and would fail in an agent, where entries come and go and two "
            f"tasks can have one time. Define `adopt` and `on_removed`.\n{describe_failure(error)}"
        ) from None


def _resumes(make: Make, make_search: MakeSearch = lambda: None) -> None:
    habits = Habits(removes=0.05)
    with _lenient_to_plain_policies(make, habits):
        never_stopped = _Agent(make, habits, make_search).run()
        resumed = _Agent(make, replace(habits, restart="from state"), make_search).run()
        for now in (now for now in range(_TASKS) if resumed[now] != never_stopped[now]):
            raise PolicyError(
                f"once saved and restored, it showed other entries at task {now}. Keep all state "
                "in attributes, do not go by `id()`, and see that `get_state` leaves nothing out"
            )


def _search_survives(habits: Habits, make: MakeSearch) -> None:
    _Agent(Lru, habits, make).run()


def _declares(make: Make) -> None:
    requires = make().requires
    if isinstance(requires, str):
        raise PolicyError(f"`requires` must be a tuple, as in ({requires!r},)")
    for name in sorted(set(requires) - REQUIREMENTS.keys()):
        raise PolicyError(f"`requires` has an {unknown('requirement', name, REQUIREMENTS)}")


_HABITS = {
    "text, and keys that come back in other sizes and kinds": Habits(),
    "no kinds, and keys that never come back": Habits(kinds=False, stable_keys=False),
    "outcomes, with no word on which entry helped": Habits(feedback="outcome"),
    "no outcomes": Habits(feedback="none", kinds=False),
    "vectors that change": Habits(moves=0.5),
    "entries removed from outside": Habits(removes=0.2),
    "entries replaced from outside": Habits(replaces=0.2),
    "tasks that overlap": Habits(open_tasks=5, removes=0.05, replaces=0.05),
    "a start on entries that it did not see written": Habits(restart="from entries"),
}
CHECKS: dict[str, Callable[[Make], None]] = {
    "what it requires": _declares,
    **{case: partial(_survives, habits) for case, habits in _HABITS.items()},
    "saved and restored": _resumes,
}
SEARCH_CHECKS: dict[str, Callable[[MakeSearch], None]] = {
    **{case: partial(_search_survives, habits) for case, habits in _HABITS.items()},
    "saved and restored": partial(_resumes, Lru),
}
