"""Finding apart from keeping: any search with any policy, and merging for any policy."""

from pathlib import Path

import pytest
from memory.driving import Desk

from overwinter import Policy, Search
from overwinter.memory.ledger import PolicyError
from overwinter.memory.policies.lfu import Lfu
from overwinter.memory.policies.lru import Lru
from overwinter.memory.policies.quota import Quota
from overwinter.memory.policies.unbounded import Unbounded
from overwinter.memory.policies.unlimited import Unlimited
from overwinter.memory.searches.distinct import Distinct
from overwinter.memory.searches.hybrid import Hybrid
from overwinter.memory.searches.nearest import Nearest
from overwinter.streams.schedules.zipf import Zipf
from overwinter.sweep.check import check_policy
from overwinter.worlds.cases.simulation import Cases
from overwinter.worlds.finding import describe
from overwinter.worlds.text import SEARCHES

POLICIES = describe("cycle").policies


def metrics(policy, budget=400, **settings):
    world = Cases(embedder="lexical", dormancy=10, **settings)
    script = world.prepare(Zipf(visit=2, visits=60), 1000)
    found = world.simulate(script, policy, budget, 1000).metrics
    return {name: value for name, value in found.items() if name != "task_seconds"}


def test_a_search_gives_what_the_policy_that_had_it_built_in_gave():
    assert metrics(Lru(), search=Nearest) == metrics(Lru())
    assert metrics(Quota(), search=Nearest) == metrics(Quota())
    assert metrics(Unbounded(), search=Distinct) == metrics(Unlimited()) != metrics(Unbounded())


@pytest.mark.parametrize("search", SEARCHES.names())
@pytest.mark.parametrize("name", POLICIES.names())
def test_every_policy_takes_every_search(name, search):
    cls = SEARCHES.find(search, Path()).cls
    found = metrics(POLICIES.find(name, Path()).cls(), search=cls, merge=search == "hybrid")
    assert found["held"] == pytest.approx(found["overall"] + found["not_found"])
    assert (found["overall"] > 0) == (name != "no_memory")


@pytest.mark.parametrize("name", ["evergreen", "perennial", "lru", "fifo", "lfu", "ttl"])
def test_with_room_for_all_and_one_search_the_policy_makes_no_difference(name):
    policy = POLICIES.find(name, Path()).cls(**{"days": 1e9} if name == "ttl" else {})
    given = {"budget": 10**6, "search": Hybrid, "merge": True}
    assert metrics(policy, **given)["overall"] == metrics(Unlimited(), **given)["overall"]


@pytest.mark.parametrize("search", SEARCHES.names())
def test_every_search_passes_the_checks(search):
    results = list(check_policy(search, "cases"))
    assert "saved and restored" in [each.case for each in results]
    assert [each for each in results if each.fault] == []


def test_merging_keeps_one_note_for_an_answer_and_counts_the_others_as_its_uses():
    desk = Desk(Lfu(), notes=2, top_k=1, merge=True, feedback="none")
    for axis, answer in enumerate(["often"] * 3 + ["once", "twice", "more"]):
        desk.task(axis, answer)
    assert desk.held() == ["more", "often"]


def test_a_policy_that_builds_its_own_contexts_declines_a_search():
    class Own(Lru):
        def contexts(self, task):
            return Policy.contexts(self, task)

    with pytest.raises(PolicyError, match=r"Own builds its own `contexts`.*`stores_for`"):
        Desk(Own(), search=Nearest())


@pytest.mark.parametrize(
    ("found", "said"),
    [
        (lambda notes, gone: notes, "pairs of a note and its score"),
        (lambda notes, gone: [(note, 1) for note in gone], "not in the store"),
        (lambda notes, gone: [(note, 1) for note in notes], "`top_k` is 1"),
    ],
)
def test_a_search_that_breaks_a_rule_is_stopped(found, said):
    class Broken(Search):
        def start(self):
            self.gone = []

        def remove(self, note):
            self.gone.append(note)

        def find(self, task, store, count):
            return found(list(store), self.gone)

    desk = Desk(Lru(), notes=2, top_k=1, search=Broken())
    with pytest.raises(PolicyError, match=said):
        [desk.task(axis, str(axis)) for axis in range(5)]
