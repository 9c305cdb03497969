"""What a bounded store must not lose, hide or leave behind."""

import asyncio
import multiprocessing
import sqlite3

import pytest
from langgraph.store.memory import InMemoryStore
from langgraph.store.postgres import PostgresStore
from langgraph.store.sqlite import SqliteStore
from stores import INDEX, ITEM, NOTES, archived, embed, fill, held, keys, solve

from overwinter import AgentMemory, BoundedStore, OverwinterError

BUDGET = 6 * ITEM
processes = multiprocessing.get_context("fork")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def shared_store(address):
    return PostgresStore.from_conn_string(address)


@pytest.mark.integration
@pytest.mark.parametrize("path", ["none", "file", "server"])
def test_processes_that_share_a_full_namespace_lose_no_put(postgres, tmp_path, path):
    path = {"none": None, "file": tmp_path / "m.db", "server": postgres}[path]

    def work(name):
        with (
            shared_store(postgres) as inner,
            BoundedStore(inner, BUDGET, path=path, rescan=0) as store,
        ):
            latest = {}
            for number in range(120):
                key = f"{name}{number % 8}"
                if key in latest:
                    assert store.get(NOTES, key).value == latest[key]
                latest[key] = {"text": f"fix {number}"}
                store.put(NOTES, key, latest[key])

    with shared_store(postgres) as inner:
        inner.setup()
    running = [processes.Process(target=work, args=name, daemon=True) for name in "ab"]
    for process in running:
        process.start()
    for process in running:
        process.join(300)
    assert [process.exitcode for process in running] == [0, 0]


def test_an_evicted_item_is_still_got_by_its_key(inner):
    store = BoundedStore(inner, BUDGET, policy="fifo")
    store.put(NOTES, "profile", {"name": "a guest"})
    fill(store, 12)
    assert "profile" in archived(store)
    item = store.get(NOTES, "profile")
    assert (item.namespace, item.key, item.value) == (NOTES, "profile", {"name": "a guest"})
    store.delete(NOTES, "profile")
    assert store.get(NOTES, "profile") is None


def test_a_bound_on_the_archive_is_kept_and_a_smaller_budget_pushes_nothing_out(tmp_path):
    inner, path = InMemoryStore(), tmp_path / "m.db"
    fill(BoundedStore(inner, BUDGET, path=path, archive=3, rescan=0), 12)
    store = BoundedStore(inner, BUDGET, path=path)
    before = held(store), archived(store)
    assert len(before[1]) == 3
    for options in {"path": path}, {"archive": 3}:
        with pytest.raises(OverwinterError, match="None was moved"):
            BoundedStore(inner, BUDGET - 2 * ITEM, **options).adopt()
    assert (held(inner), archived(store)) == before


@pytest.mark.parametrize("how", ["deleted", "deleted around it", "expired", "swept by it"])
@pytest.mark.parametrize("later_items", [0, 12])
def test_an_item_that_has_gone_is_gone_from_the_path_too(tmp_path, here, how, later_items):
    connection = sqlite3.connect(":memory:", check_same_thread=False, isolation_level=None)
    inner = SqliteStore(connection, ttl={"default_ttl": 600})
    store = BoundedStore(inner, BUDGET, path="m.db", policy="fifo", fields=["text"])
    solve(store, "secret", {"text": "the safe opens with 4711"})
    store.put(NOTES, "secret", {"text": "the safe now opens with 4712"})
    fill(store, later_items)
    if how == "deleted":
        store.delete(NOTES, "secret")
    elif how == "deleted around it":
        connection.execute("DELETE FROM store WHERE key = 'secret'")
    else:
        connection.execute("UPDATE store SET expires_at = '2000-01-01'")
        (inner if how == "expired" else store).sweep_ttl()
    if how in ("deleted around it", "expired"):
        store.adopt()
    assert "secret" not in here.cli("memory", "m.db", "--all")[1]
    assert b"with 471" not in (tmp_path / "m.db").read_bytes()


def test_an_item_and_a_query_are_embedded_whole(inner):
    store, padding = BoundedStore(inner, 10**6, fields=["text"]), "and so on " * 500
    for topic in "water leak", "tax filing", "fire drill":
        store.put(NOTES, topic, {"text": padding + topic})
    for query in "water leak", padding * 30 + "water leak":
        found = store.search(NOTES, query=query, limit=3)
        assert keys(found)[0] == "water leak"
        assert found[0].score > found[1].score
        assert store.report(NOTES, query, helped=found[:1])


@pytest.mark.parametrize("query", [None, "card"])
def test_a_filter_over_all_namespaces_never_meets_the_archive(inner, query):
    store = BoundedStore(inner, BUDGET)
    for number in range(10, 30):  # of one length, since PostgresStore compares them as text
        store.put((f"user-{number % 2}",), str(number), {"text": "card", "n": number})
    expected = {k for n in "01" for k, v in held(inner, (f"user-{n}",)).items() if v["n"] >= 24}
    options = {"query": query, "filter": {"n": {"$gte": 24}}, "limit": 4}
    pages = store.search((), **options) + store.search((), **options, offset=4)
    assert sorted(keys(pages)) == sorted(expected) != []
    assert store.search(("overwinter",)) == []


def test_an_async_embedder_runs_in_its_own_loop_also_from_a_thread():
    async def run():
        home = asyncio.get_running_loop()

        async def aembed(texts):
            assert asyncio.get_running_loop() is home
            return embed(texts)

        inner = InMemoryStore(index=INDEX | {"embed": aembed})
        for number in range(12):
            await inner.aput(NOTES, str(number), {"text": f"card declined {number}"})
        store = BoundedStore(inner, BUDGET)
        await asyncio.to_thread(store.adopt)
        assert await store.aarchived(NOTES)

    asyncio.run(run())


def test_a_child_works_after_its_parent_has_made_async_calls():
    store = BoundedStore(InMemoryStore(), BUDGET)

    def put(key):
        asyncio.run(store.aput(NOTES, key, {"text": key}))

    put("parent")
    (child := processes.Process(target=put, args=["child"], daemon=True)).start()
    child.join(60)
    assert child.exitcode == 0


@pytest.mark.parametrize("query", ["my number is 7731-0042", "Note that my number is 7731-0042!"])
def test_a_query_that_quotes_a_forgotten_item_is_erased(tmp_path, query):
    store = BoundedStore(InMemoryStore(), 1_000, path=tmp_path / "m.db")
    store.put(NOTES, "other", {"text": "Ask for it.", "topic": "personal details"})
    for each in query, "personal details, again":
        store.report(NOTES, each, helped=store.search(NOTES, query=each))
    store.put(NOTES, "mine", {"text": "my number is 7731-0042", "topic": "personal details"})
    store.forget(NOTES, "mine")
    content = (tmp_path / "m.db").read_bytes()
    assert b"7731-0042" not in content
    assert b"personal details, again" in content


@pytest.mark.parametrize("cue", [None, "card declined"])
def test_a_store_and_an_agent_leave_each_others_namespaces_alone(tmp_path, cue):
    path = tmp_path / "m.db"
    memory = AgentMemory(path, 100, embedder="lexical", namespace="shared")
    key = memory.remember("Lift the travel block.", cue=cue)
    store = BoundedStore(InMemoryStore(), BUDGET, path=path)
    with pytest.raises(OverwinterError, match="is an AgentMemory's"):
        store.search(("shared",), query="card")
    assert keys(memory.notes()) == [key]
    fill(store, 1)
    with pytest.raises(OverwinterError, match="is a BoundedStore's"):
        AgentMemory(path, 100, embedder="lexical", namespace=".".join(NOTES))


@pytest.mark.parametrize("path", [None, "m.db"])
def test_a_search_finds_at_once_what_another_process_has_put(inner, tmp_path, path):
    one, other = (BoundedStore(inner, BUDGET, path=path and tmp_path / path) for _ in range(2))
    fill(one, 3)
    one.search(NOTES[:1], query="card")
    for place, key, text in [
        (NOTES, "new", "lost luggage"),
        (NOTES, "k1", "wrong password"),
        ((NOTES[0], "another"), "far", "late refund"),
    ]:
        other.put(place, key, {"text": text})
        assert keys(one.search(NOTES[:1], query=text, limit=1)) == [key]


@pytest.mark.parametrize("path", [None, "m.db"])
def test_a_larger_budget_takes_back_what_a_mistyped_one_evicted(inner, tmp_path, path):
    values, path = fill(inner, 5), path and tmp_path / path
    BoundedStore(inner, 2 * ITEM, path=path).adopt()
    assert len(held(inner)) < 3
    store = BoundedStore(inner, BUDGET, path=path)
    store.adopt()
    assert (held(inner), archived(store)) == (values, {})


def test_an_evicted_item_can_be_got_and_deleted_after_its_budget_is_lifted(inner):
    values = fill(BoundedStore(inner, BUDGET, policy="fifo"), 9)
    store = BoundedStore(inner, lambda namespace: None)
    assert store.get(NOTES, "k0").value == values["k0"]
    store.delete(NOTES, "k0")
    assert "k0" not in keys(inner.search((), limit=100))
