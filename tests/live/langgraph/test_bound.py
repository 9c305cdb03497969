"""The budget holds in the user's store, and nothing is lost on the way."""

import random

import pytest
from langgraph.store.base import PutOp
from langgraph.store.memory import InMemoryStore
from live.notes import POLICIES
from stores import ITEM, NOTES, TOPICS, archived, fill, held, keys, size, solve

from overwinter import BoundedStore, OverwinterError

BUDGET = 6 * ITEM


def wander(store, inner, rng, steps, restart=None):
    """Random calls, after each of which every item is held or archived, and never both."""
    expected = {}
    for step in range(steps):
        key, topic = f"k{rng.randrange(25)}", rng.choice(TOPICS)
        action = rng.choice(["put", "task", "task", "delete", "restore", "restart"])
        if action == "task":
            limit = rng.choice([1, 3, 10])
            found = store.search(NOTES, query=topic, limit=limit)
            assert len(found) >= min(limit, len(held(inner)))
            if rng.random() < 0.7:
                store.report(NOTES, topic, helped=found[: rng.randrange(2)])
        if action in ("put", "task"):
            expected[key] = {"text": topic} | ({"more": "word " * step} if step < 9 else {})
            store.put(NOTES, key, expected[key])
        elif action == "delete":
            expected.pop(key, None)
            store.delete(NOTES, key)
        elif action == "restore" and restart and key in expected:
            store.restore(NOTES, key)
            assert inner.get(NOTES, key).value == expected[key]
        elif action == "restart" and restart:
            store = restart()
        assert size(inner) == store.tokens(NOTES) <= BUDGET
        kept, evicted = held(inner), archived(store)
        assert not kept.keys() & evicted.keys()
        assert kept | evicted == expected
    assert evicted


@pytest.mark.parametrize("has_path", [False, True])
def test_random_calls_and_restarts_keep_the_budget_and_lose_nothing(inner, tmp_path, has_path):
    def restart():
        return BoundedStore(inner, BUDGET, path=tmp_path / "m.db" if has_path else None)

    wander(restart(), inner, random.Random(has_path), 50, restart)


@pytest.mark.parametrize("policy", POLICIES)
def test_with_every_policy(policy):
    inner = InMemoryStore()
    store = BoundedStore(inner, BUDGET, policy=policy, fields=["text"])
    wander(store, inner, random.Random(0), 40)


def test_items_that_were_there_are_adopted_when_first_used_or_on_request(inner):
    values, other = fill(inner, 20), ("notes", "user-2")
    fill(inner, 20, other)
    inner.put(NOTES, "huge", values.setdefault("huge", {"text": "word " * BUDGET}))
    store = BoundedStore(inner, BUDGET)
    assert store.search(NOTES, query="card")
    assert BUDGET - 2 * ITEM < size(inner) <= BUDGET < size(inner, other)
    assert held(inner) | archived(store) == values
    store.adopt()
    assert size(inner, other) <= BUDGET


def test_adoption_never_overflows_the_archive():
    inner = InMemoryStore()
    values = fill(inner, 20)
    with pytest.raises(OverwinterError, match="None was moved"):
        BoundedStore(inner, BUDGET, archive=5).adopt()
    assert held(inner) == values


def test_the_archive_keeps_the_latest():
    inner = InMemoryStore()
    store = BoundedStore(inner, 3 * ITEM + 2, policy="fifo", archive=2, rescan=0)
    fill(store, 9)
    assert keys(store.archived(NOTES)) == ["k5", "k4"]
    assert len(inner.search((), limit=100)) == 3 + 2
    with pytest.raises(OverwinterError, match="has no item 'k0'"):
        store.restore(NOTES, "k0")


def test_an_item_that_cannot_fit_is_refused_with_its_whole_batch(inner):
    store = BoundedStore(inner, BUDGET)
    values = fill(store, 2)
    with pytest.raises(OverwinterError, match=r"'k0' of \d+ tokens cannot fit"):
        store.batch([PutOp(NOTES, "new", {"a": 1}), PutOp(NOTES, "k0", {"text": "word " * BUDGET})])
    assert held(inner) == values


def test_pinned_items_and_namespaces_with_no_budget_are_left_alone(inner):
    fill(inner, 12)
    store = BoundedStore(
        inner,
        lambda namespace: BUDGET if namespace == NOTES else None,
        pinned=lambda namespace, key: key == "k0",
    )
    fill(store, 12, start=12)
    assert keys(store.search(NOTES, query="payroll run 0", limit=1)) == ["k0"]
    assert size(inner) <= BUDGET
    assert fill(store, 12, ("profiles",)) == held(inner, ("profiles",))
    with pytest.raises(OverwinterError, match="of which pinned items take"):
        store.put(NOTES, "large", {"text": "word " * (BUDGET - ITEM)})


def test_no_two_items_are_the_same_unless_the_user_says_what_an_answer_is():
    values = {
        "ticket-1": {"text": "card declined", "fix": "lift the block"},
        "ticket-2": {"text": "card declined", "fix": "lift the block"},
        "ticket-3": {"text": "card refused abroad", "fix": "lift the block"},
        "ticket-4": {"text": "card declined", "fix": "wait a day\nlift the block"},
        "ticket-5": {"text": "card declined"},
        "ticket-6": {"text": "card declined"},
    }
    for answer, merged in (None, []), ("fix", ["ticket-3", "ticket-2"]):
        store = BoundedStore(InMemoryStore(), 10_000, fields=["text"], answer=answer)
        for key, value in values.items():
            solve(store, key, value)
        assert keys(store.archived(NOTES)) == merged
        for key in merged:
            assert "says the same" in store.why(NOTES, key).reason
            store.restore(NOTES, key)
        assert held(store) == values


def test_an_update_with_the_same_answer_is_charged_at_its_new_size():
    store = BoundedStore(InMemoryStore(), 10_000, fields=["text"], answer="fix")
    for text in "card declined", "card declined, and then declined again":
        solve(store, "ticket", {"text": text, "fix": "lift the block"})
        assert store.tokens(NOTES) == size(store)


def test_changes_made_around_it_are_followed(inner):
    store = BoundedStore(inner, BUDGET)
    fill(store, 5)
    inner.delete(NOTES, "k1")
    assert len(store.search(NOTES, query="card declined", limit=3)) == 3
    assert store.tokens(NOTES) == size(inner)
    inner.put(NOTES, "k2", {"text": "lost luggage"})
    store.adopt(NOTES)
    assert keys(store.search(NOTES, query="lost luggage", limit=1)) == ["k2"]
    eager = BoundedStore(inner, BUDGET, rescan=0)
    eager.search(NOTES, query="card")
    fill(inner, 12, start=12)
    eager.search(NOTES, query="card")
    assert size(inner) <= BUDGET


@pytest.mark.parametrize(
    "new_inner", ["sqlite", pytest.param("postgres", marks=pytest.mark.integration)], indirect=True
)
def test_a_time_to_live_is_refreshed_by_a_search_and_follows_an_item_into_the_archive(new_inner):
    inner = new_inner(ttl={"default_ttl": 600, "refresh_on_read": True})
    store = BoundedStore(inner, 3 * ITEM + 2, policy="fifo", rescan=0)

    def sweep_after_expiry(where, then=lambda: None):
        inner.conn.execute(f"UPDATE store SET expires_at = '2000-01-01' WHERE {where}")
        then()
        store.sweep_ttl()

    store.put(NOTES, "brief", {"text": "fire drill"}, ttl=5)
    fill(store, 4)
    assert sorted(archived(store)) == ["brief", "k0"]
    sweep_after_expiry("ttl_minutes = 5")
    assert sorted(archived(store)) == ["k0"]
    sweep_after_expiry("ttl_minutes = 600", lambda: store.search(NOTES, query="card", limit=1))
    assert (list(held(inner)), archived(store)) == (["k1"], {})
    assert store.tokens(NOTES) == size(inner)


@pytest.mark.parametrize("failing", range(1, 5))
def test_a_store_that_fails_during_an_eviction_loses_nothing(failing):
    class Failing(InMemoryStore):
        left = None

        def batch(self, ops):
            self.left = self.left and self.left - 1
            if self.left == 0:
                raise ConnectionError
            return super().batch(ops)

    inner = Failing()
    store = BoundedStore(inner, 3 * ITEM + 2)
    values = fill(store, 3)
    inner.left = failing
    with pytest.raises(ConnectionError):
        fill(store, 1, start=3)
    inner.left = None
    values |= fill(store, 1, start=4)
    assert size(inner) == store.tokens(NOTES) <= 3 * ITEM + 2
    assert values.items() <= (held(inner) | archived(store)).items()
