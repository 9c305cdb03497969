"""Items and an embedder for the tests of `BoundedStore`."""

import json

from overwinter.models.embedders.lexical import embedder
from overwinter.models.embedding import estimate_tokens

NOTES = ("notes", "user-1")
TOPICS = [
    "payroll run", "card declined", "printer jam", "tax filing", "password reset", "lost luggage",
    "server reboot", "visa renewal", "water leak", "invoice dispute", "broken chair", "fire drill",
]  # fmt: skip


def embed(texts):
    return [row.tolist() for row in embedder("").function(texts)]


INDEX = {"embed": embed, "dims": 512, "fields": ["text"]}
ITEM = estimate_tokens('{"text": "card declined 0"}')  # about what each of `fill`'s items takes


def fill(store, count, namespace=NOTES, start=0):
    """Gives the values, by key."""
    values = {f"k{n}": {"text": f"{TOPICS[n % 12]} {n}"} for n in range(start, start + count)}
    for key, value in values.items():
        store.put(namespace, key, value)
    return values


def held(store, namespace=NOTES):
    items = store.search(namespace, limit=10_000)
    return {item.key: item.value for item in items if item.namespace == namespace}


def archived(store, namespace=NOTES):
    return {item.key: item.value for item in store.archived(namespace)}


def size(store, namespace=NOTES):
    """Counted from the items, and not by the bounded store."""
    values = held(store, namespace).values()
    return sum(estimate_tokens(json.dumps(value, ensure_ascii=False)) for value in values)


def keys(items):
    return [item.key for item in items]


def solve(store, key, value):
    store.search(NOTES, query=value["text"])
    store.put(NOTES, key, value)
