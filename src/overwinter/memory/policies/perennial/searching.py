"""Search by cosine, without letting episodes crowd skills out."""

from collections import OrderedDict
from itertools import takewhile

from overwinter.memory.entry import Entry
from overwinter.memory.store import Store
from overwinter.memory.task import Task

_MANY_EPISODES = 2048  # beyond this, ranking them all for a context costs too much

Episodes = OrderedDict[Entry, None]  # oldest first


def with_few_episodes(store: Store, task: Task, top_k: int, episodes: Episodes) -> list[Entry]:
    """The nearest entries. Episodes look much like their tasks, so they get under half of the
    places, and old ones a single place."""
    places, old_places, old_before = (top_k - 1) // 2, 1, task.now - top_k
    context = []
    for entry in _candidates(store, task, top_k, episodes):
        if entry in episodes:
            is_old = entry.written_at < old_before
            if not places or (is_old and not old_places):
                continue
            places -= 1
            old_places -= is_old
        context.append(entry)
        if len(context) == top_k:
            break
    return context


def _candidates(store: Store, task: Task, top_k: int, episodes: Episodes) -> list[Entry]:
    """The nearest entries, enough to include all that could get a place in the context."""
    if len(episodes) <= _MANY_EPISODES:
        return store.search(task.query, top_k + len(episodes))
    recent = list(takewhile(lambda e: e.written_at >= task.now - top_k, reversed(episodes)))
    count = max(top_k, len(recent) + 1)
    nearest = store.search(task.query, count, "skill") + store.search(task.query, count, "episode")
    return sorted(dict.fromkeys(nearest + recent), key=lambda e: -task.query.dot(e.vector))
