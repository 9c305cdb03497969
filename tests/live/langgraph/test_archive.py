"""The archive of a store: searching it, coming back from it, and erasing it."""

import asyncio
import sqlite3

import pytest
from langgraph.store.sqlite import AsyncSqliteStore, SqliteStore
from stores import ITEM, NOTES, archived, fill, held, keys, size

from overwinter import BoundedStore

BUDGET = 4 * ITEM
ARCHIVED_TTLS = "SELECT key, ttl_minutes FROM store WHERE prefix LIKE 'overwinter%'"
OPTIONS = {"policy": "lru", "search": "hybrid", "fields": ["text"]}


@pytest.mark.parametrize("restarts", [False, True])
def test_a_search_finds_an_evicted_item_which_comes_back(inner, restarts):
    store = BoundedStore(inner, BUDGET, search_archive=not restarts, **OPTIONS)
    values = fill(store, 12)
    store = BoundedStore(inner, BUDGET, search_archive=True, **OPTIONS) if restarts else store
    assert keys(store.search(NOTES, query="anything", filter={"text": "payroll run 0"})) == ["k0"]
    assert "k2" in archived(store)
    assert store.search(NOTES, query="printer jam", limit=1)[0].value == values["k2"]
    assert ("k2" in held(store), "k2" in archived(store)) == (True, False)
    assert (held(store) | archived(store), size(store) <= BUDGET) == (values, True)
    store.delete(NOTES, "k3")
    assert "k3" not in keys(store.search(NOTES, query="tax filing", limit=12))


def test_the_brief_has_pinned_items_first(inner):
    store = BoundedStore(inner, BUDGET, pinned=lambda _, key: key == "k4", **OPTIONS)
    fill(store, 6)
    first, *rest = keys(store.brief(NOTES))
    assert (first, rest) == ("k4", sorted(held(store).keys() - {"k4"}))


@pytest.mark.parametrize("around", [False, True])
def test_a_duplicate_returns_when_the_item_that_stood_for_it_is_deleted(inner, around):
    store = BoundedStore(inner, 1000, answer="fix", policy="lru", merge=True)
    for key in "first", "second":
        store.put(NOTES, key, {"text": f"{key} card declined", "fix": "lift the block"})
    assert list(archived(store)) == ["second"]
    (inner if around else store).delete(NOTES, "first")
    store.adopt()
    assert (list(held(store)), archived(store)) == (["second"], {})


def test_an_erased_namespace_leaves_nothing(inner, tmp_path):
    store, other = BoundedStore(inner, BUDGET, path=tmp_path / "m.db"), ("notes", "user-2")
    store.put(other, "kept", {"text": "stays"})
    fill(store, 8)
    store.search(NOTES, query="a private question")
    store.erase(NOTES)
    assert keys(inner.search((), limit=99)) == ["kept"]
    content = (tmp_path / "m.db").read_bytes()
    assert not any(word in content for word in (b"user-1", b"private", b"payroll"))
    assert fill(store, 1) == held(store)


def test_an_adopted_item_keeps_its_own_time_to_live_in_the_archive():
    connection = sqlite3.connect(":memory:", check_same_thread=False, isolation_level=None)
    inner = SqliteStore(connection, ttl={"default_ttl": 600})
    inner.setup()
    ttls = {"permanent": None, "usual": 600, "long": 9000}
    for key, ttl in ttls.items():
        inner.put(NOTES, key, {"text": key}, ttl=ttl)
    fill(BoundedStore(inner, BUDGET, **OPTIONS), 4)
    assert ttls.items() <= dict(connection.execute(ARCHIVED_TTLS)).items()


@pytest.mark.parametrize(
    "kind", ["sqlite", pytest.param("postgres", marks=pytest.mark.integration)]
)
def test_an_adopted_permanent_item_of_an_async_store_stays_permanent(kind, request):
    from langgraph.store.postgres import AsyncPostgresStore

    cls = AsyncSqliteStore if kind == "sqlite" else AsyncPostgresStore
    address = ":memory:" if kind == "sqlite" else request.getfixturevalue("postgres")

    async def run():
        async with cls.from_conn_string(address, ttl={"default_ttl": 600}) as inner:
            await inner.setup()
            await inner.aput(NOTES, "permanent", {"text": "permanent"}, ttl=None)
            await inner.aput(NOTES, "usual", {"text": "usual"})
            await asyncio.to_thread(fill, BoundedStore(inner, BUDGET, **OPTIONS), 5)
            found = await inner.conn.execute(ARCHIVED_TTLS)
            return dict(r.values() if kind == "postgres" else r for r in await found.fetchall())

    assert {"permanent": None, "usual": 600}.items() <= asyncio.run(run()).items()
