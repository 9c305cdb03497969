"""With room to spare, it answers as the store that it wraps."""

import random

import pytest
from langgraph.store.base import GetOp, InvalidNamespaceError, ListNamespacesOp, PutOp, SearchOp
from langgraph.store.memory import InMemoryStore
from stores import INDEX, ITEM, NOTES, TOPICS, embed, fill, held, keys

from overwinter import BoundedStore, OverwinterError

SPACES = [("a",), ("a", "b"), ("a", "bc"), ("z", "b"), ("'; DROP TABLE store; --", "%_")]
KEYS = ["", "\N{SNOWMAN}", "1", "01", "note-1", "x" * 600]


def plain(result):
    if isinstance(result, list):
        return sorted(map(plain, result), key=str)
    return (result.namespace, result.key, result.value) if hasattr(result, "key") else result


def random_op(rng):
    namespace, key = rng.choice(SPACES), rng.choice(KEYS)
    value = {"text": f"{rng.choice(TOPICS)} {rng.random()}", "n": rng.randrange(3)}
    prefix = namespace[: rng.randrange(3)]
    return rng.choice(
        [
            PutOp(namespace, key, value),
            PutOp(namespace, key, value, index=rng.choice([False, ["text"]])),
            PutOp(namespace, key, None),
            GetOp(namespace, key),
            SearchOp(prefix, rng.choice([None, {"n": 1}, {"n": {"$ne": 0}}]), limit=100),
        ]
    )


def test_random_batches_give_what_the_bare_store_gives(new_inner):
    bare, store, rng = new_inner(), BoundedStore(new_inner(), 10_000), random.Random(0)
    for _ in range(60):
        ops = [random_op(rng) for _ in range(rng.randrange(5))]
        assert list(map(plain, store.batch(iter(ops)))) == list(map(plain, bare.batch(ops)))
    listings = [ListNamespacesOp(max_depth=1), ListNamespacesOp(limit=2, offset=2)]
    assert store.batch(listings) == bare.batch(listings)
    assert store.list_namespaces(suffix=("b",)) == bare.list_namespaces(suffix=("b",)) != []


def test_every_key_can_be_found(inner):
    store = BoundedStore(inner, 10_000)
    for key, topic in zip(KEYS, TOPICS, strict=False):
        store.put(NOTES, key, {"text": topic})
    assert [store.search(NOTES, query=topic, limit=1)[0].key for topic in TOPICS[:6]] == KEYS


def test_a_query_gives_cosine_scores_best_first(inner):
    store, bare = BoundedStore(inner, 10_000, fields=["text"]), InMemoryStore(index=INDEX)
    fill(store, 24)
    fill(bare, 24)
    expected = {item.key: item.score for item in bare.search(NOTES, query="tax filing 3", limit=24)}
    found = store.search(NOTES, query="tax filing 3", limit=5)
    scores = [item.score for item in found]
    assert keys(found)[:2] == ["k3", "k15"]
    assert scores == sorted(scores, reverse=True)
    assert scores == pytest.approx([expected[key] for key in keys(found)], abs=1e-5)


def test_pages_give_each_item_once(inner):
    store = BoundedStore(inner, 10_000)
    values = fill(store, 14)
    for _ in range(5):  # so that the policy's first page is not the nearest four
        store.search(NOTES, query="card declined", limit=4)
        store.report(NOTES, "card declined", helped=["k1"])
    pages = [store.search(NOTES, query="card tax", limit=4, offset=n) for n in range(0, 16, 4)]
    assert list(map(len, pages)) == [4, 4, 4, 2]
    assert sorted(key for page in pages for key in keys(page)) == sorted(values)


def test_a_filter_and_a_wide_prefix_are_ranked_by_similarity(inner):
    store = BoundedStore(inner, 10_000)
    for user in "12":
        for number, topic in enumerate(TOPICS):
            store.put(("notes", user), topic, {"text": f"{topic} {user}", "odd": number % 2})
    found = store.search(("notes", "1"), query="card printer", filter={"odd": 0}, limit=2)
    assert keys(found)[0] == "printer jam"
    assert [item.value["odd"] for item in found] == [0, 0]
    found = store.search(("notes",), query="water leak", limit=2)
    assert {(item.namespace[1], item.key) for item in found} == {(n, "water leak") for n in "12"}
    assert store.report(("notes",), "water leak", helped=found[:1])
    assert [store.why(item.namespace, item.key).helped for item in found] == [1, 0]
    assert {item.namespace for item in store.search(("notes", "2"), query="x")} == {("notes", "2")}


def test_an_item_that_is_not_indexed_is_neither_embedded_nor_ranked_even_after_a_restart():
    seen = []
    inner = InMemoryStore(index=INDEX | {"embed": lambda texts: seen.extend(texts) or embed(texts)})
    store = BoundedStore(inner, 10_000)
    fill(store, 4)
    store.put(NOTES, "secret", {"text": "card declined secret"}, index=False)
    for each in store, BoundedStore(inner, 10_000):
        found = each.search(NOTES, query="card declined", limit=4)
        assert sorted(keys(found)) == ["k0", "k1", "k2", "k3"]
        last = each.search(NOTES, query="card declined")[-1]
        assert (last.key, last.score) == ("secret", None)
    assert not any("secret" in text for text in seen)


def test_an_item_with_several_texts_is_scored_by_its_best_as_langgraph_does():
    store = BoundedStore(InMemoryStore(index=INDEX | {"fields": ["parts[*]"]}), 10_000)
    store.put(NOTES, "long", {"parts": TOPICS})
    store.put(NOTES, "near", {"parts": ["water leaks upstairs"]})
    [found] = store.search(NOTES, query="water leak", limit=1)
    assert (found.key, found.score) == ("long", pytest.approx(1))


def test_the_archive_shows_in_no_listing(inner):
    store = BoundedStore(inner, 3 * ITEM + 2)
    fill(store, 20)
    assert store.list_namespaces() == store.list_namespaces(suffix=NOTES[1:]) == [NOTES]
    assert store.list_namespaces(offset=1) == []
    for query in None, "card declined":
        assert sorted(keys(store.search((), query=query, limit=5))) == sorted(held(inner))


def test_listings_are_not_tasks(inner):
    store = BoundedStore(inner, 10_000)
    fill(store, 3)
    store.search(NOTES)
    store.get(NOTES, "k1")
    store.search(NOTES, query="card", limit=1, offset=1)
    assert [store.why(NOTES, f"k{n}").shown for n in range(3)] == [0, 0, 0]
    store.search(NOTES, query="card declined", limit=1)
    assert [store.why(NOTES, f"k{n}").shown for n in range(3)] == [0, 1, 0]


def test_any_object_can_be_in_a_value_where_the_store_takes_it():
    store, value = BoundedStore(InMemoryStore(), 100), {"set": {1}, 2: b"bytes", "nan": 1e999}
    store.put(NOTES, "odd", value)
    assert store.search(NOTES, query="bytes")[0].value == value


def test_langgraphs_own_refusals_stand():
    store = BoundedStore(InMemoryStore(), 100)
    with pytest.raises(InvalidNamespaceError):
        store.put(("a.b",), "k", {})
    with pytest.raises(NotImplementedError, match="TTL"):
        store.put(NOTES, "k", {}, ttl=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"store": {}}, "one of LangGraph's stores"),
        ({"budget": 0}, "`budget` must be a whole number"),
        ({"budget": lambda namespace: "big"}, "`budget` must be a whole number"),
        ({"fields": "text"}, "list of strings"),
        ({"answer": ["a"]}, "name of a field"),
        ({"pinned": ["k0"]}, "must be a function"),
        ({"rescan": float("nan")}, "number of seconds"),
        ({"watch": "no"}, "True or False"),
        ({"policy": "lur"}, "lru"),
    ],
)
def test_a_bad_argument_is_named(options, message):
    with pytest.raises(OverwinterError, match=message):
        fill(BoundedStore(**{"store": InMemoryStore(), "budget": 100} | options), 1)
