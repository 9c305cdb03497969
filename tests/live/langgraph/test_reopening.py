"""A BoundedStore with a file of its own: shared, opened again, and opened with other settings."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from langgraph.store.memory import InMemoryStore
from langgraph.store.sqlite import SqliteStore
from stores import ITEM, NOTES, TOPICS, archived, embed, fill, held, keys, size, solve

from overwinter import BoundedStore, OverwinterError
from overwinter.live.langgraph import namespaces

BUDGET = 6 * ITEM


def test_threads_and_two_stores_share_one_file(inner, tmp_path, monkeypatch):
    monkeypatch.setattr(namespaces, "_RECENT", 1)
    stores = [BoundedStore(inner, BUDGET, path=tmp_path / "m.db") for _ in range(2)]
    if isinstance(inner, InMemoryStore):  # it has no lock, so it cannot be shared
        stores[1] = stores[0]

    def work(number):
        store, namespace, values = stores[number % 2], ("notes", str(number // 4)), {}
        for step in range(6):
            store.search(("notes",) if step % 3 else namespace, query=TOPICS[step])
            values |= fill(store, 1, namespace, start=number * 6 + step)
        return values

    with ThreadPoolExecutor(8) as pool:
        written = list(pool.map(work, range(8)))
    for n in range(2):
        namespace = ("notes", str(n))
        assert size(inner, namespace) <= BUDGET
        found = held(inner, namespace) | archived(stores[0], namespace)
        assert found == {key: v for each in written[4 * n : 4 * n + 4] for key, v in each.items()}


def test_watching_evicts_nothing_until_the_bound_is_turned_on(inner, tmp_path):
    with BoundedStore(inner, BUDGET, path=tmp_path / "m.db", watch=True) as store:
        values = fill(store, 12)
        store.put(NOTES, "huge", values.setdefault("huge", {"text": "word " * BUDGET}))
        assert keys(store.search(NOTES, query="payroll run", limit=1)) == ["k0"]
        assert held(inner) == values
        doomed = {key for key in values if store.why(NOTES, key).state == "would be evicted"}
    with BoundedStore(inner, BUDGET, path=tmp_path / "m.db") as store:
        assert archived(store).keys() == doomed | {"huge"}
        assert held(inner) | archived(store) == values


def test_another_embedder_is_refused_unless_asked_for(tmp_path):
    inner, path = InMemoryStore(), tmp_path / "m.db"
    values = fill(BoundedStore(inner, 10_000, path=path, embedder=embed), 4)
    for other in "lexical", lambda texts: [row[::-1] for row in embed(texts)]:
        with pytest.raises(OverwinterError, match="reembed=True"):
            BoundedStore(inner, 10_000, path=path, embedder=other).adopt()
        store = BoundedStore(inner, 10_000, path=path, embedder=other, reembed=True)
        assert keys(store.search(NOTES, query="tax filing", limit=1)) == ["k3"]
        assert held(store) == values


def test_forget_leaves_the_text_in_no_file(tmp_path):
    connection = sqlite3.connect(tmp_path / "s.db", check_same_thread=False, isolation_level=None)
    connection.execute("PRAGMA secure_delete = ON")
    store = BoundedStore(SqliteStore(connection), BUDGET, path=tmp_path / "m.db", fields=["text"])
    solve(store, "secret", {"text": "the safe opens with 4711"})
    fill(store, 12)

    def files():
        return {each.name[0] for each in tmp_path.iterdir() if b"with 4711" in each.read_bytes()}

    assert "secret" in archived(store)
    assert files() == {"s", "m"}
    store.forget(NOTES, "secret")
    assert not files()


@pytest.mark.parametrize("first", [{"budget": 1000}, {"budget": 100, "watch": True}])
@pytest.mark.parametrize("policy", ["evergreen", "usage_compress", "summarise_oldest"])
def test_a_new_budget_holds_in_the_store_beside_a_pin(tmp_path, policy, first):
    inner = InMemoryStore()
    same = {"path": tmp_path / "m.db", "policy": policy, "pinned": lambda _, key: key == "k0"}
    store = BoundedStore(inner, **same, **first)
    values = fill(store, 1) | {word: {"text": f"{word} " * 30} for word in ("one", "two", "six")}
    for key, value in values.items():
        solve(store, key, value)
    store = BoundedStore(inner, 100, **same)
    assert store.tokens(NOTES) == size(inner) <= 100
    assert "k0" in held(inner)
    assert held(inner) | archived(store) == values


def test_only_the_pins_that_it_has_now_can_refuse_a_budget(tmp_path):
    inner, path = InMemoryStore(), tmp_path / "m.db"
    pins = {"path": path, "pinned": lambda *_: True}
    values = fill(BoundedStore(inner, 1000, **pins), 12)
    with pytest.raises(OverwinterError, match="the budget cannot be"):
        BoundedStore(inner, BUDGET, **pins).adopt()
    store = BoundedStore(inner, BUDGET, path=path)
    assert store.tokens(NOTES) == size(inner) <= BUDGET
    assert held(inner) | archived(store) == values


def test_a_put_may_evict_more_than_a_small_archive_holds():
    inner = InMemoryStore()
    store = BoundedStore(inner, BUDGET, policy="lru", archive=2)
    fill(store, 5)
    store.put(NOTES, "large", {"text": "word " * (4 * ITEM)})
    assert "large" in held(store)
    assert store.tokens(NOTES) == size(inner) <= BUDGET


@pytest.mark.parametrize("mistake", ["an embedder that is down", "too many pins"])
def test_a_start_that_fails_loses_nothing_that_was_learned(tmp_path, mistake):
    def down(texts):
        raise ConnectionError

    inner, usual = InMemoryStore(), {"path": tmp_path / "m.db", "embedder": embed, "reembed": True}
    store = BoundedStore(inner, BUDGET, **usual)
    fill(store, 3)
    store.report(NOTES, "payroll", helped=store.search(NOTES, query="payroll", limit=1))
    fill(inner, 12, start=3)
    wrong = {"embedder": down} if "down" in mistake else {"pinned": lambda _, key: key != "k0"}
    with pytest.raises(OverwinterError, match=r"ConnectionError|the budget cannot be"):
        BoundedStore(inner, BUDGET, **usual | wrong).adopt()
    assert BoundedStore(inner, 1000, **usual).why(NOTES, "k0").helped == 1
