"""Driven by plain keyed requests, our policies are ordinary caches, and libCacheSim has those."""

import math
import sys

import numpy as np
import pytest
from memory.driving import Requests

from overwinter.memory.policies.belady import Belady
from overwinter.memory.policies.fifo import Fifo
from overwinter.memory.policies.lru import Lru
from overwinter.memory.policies.s3_fifo import S3Fifo
from overwinter.memory.policies.w_tinylfu import WTinylfu

if sys.platform != "linux":
    pytest.skip("the lock has libcachesim for Linux only", allow_module_level=True)
import libcachesim

REQUESTS = 6000
NEVER = 2**63 - 1


def trace(shape):
    rng = np.random.default_rng(1000)
    popular = rng.zipf(1.15, REQUESTS) % 3000
    keys = {
        "zipf": popular,
        "shifting": popular + 150 * (np.arange(REQUESTS) // 1000),
        "scans": np.where(
            np.arange(REQUESTS) % 900 < 300, 5000 + np.arange(REQUESTS) % 450, popular
        ),
    }[shape]
    return Requests((keys + 1).tolist())


def their_hits(name, requests, objects):
    cache = getattr(libcachesim, name)(objects, hashpower=12)
    hits = []
    for time, key in enumerate(requests.keys):
        upcoming = requests.next_need(key, time)
        upcoming = NEVER if math.isinf(upcoming) else upcoming + 1
        hits.append(cache.get(libcachesim.Request(obj_id=key, next_access_vtime=upcoming)))
    return hits


# libCacheSim misbehaves in caches of under 100 objects.
every_case = pytest.mark.parametrize(
    ("shape", "objects"), [("zipf", 100), ("zipf", 400), ("shifting", 200), ("scans", 300)]
)


@every_case
@pytest.mark.parametrize(("ours", "theirs"), [(Lru, "LRU"), (Fifo, "FIFO"), (S3Fifo, "S3FIFO")])
def test_online_policies_match_hit_for_hit(ours, theirs, shape, objects):
    requests = trace(shape)
    hits = requests.hits(ours(), objects)
    assert 0.1 < np.mean(hits) < 0.9
    assert hits == their_hits(theirs, requests, objects)


@every_case
def test_belady_is_within_half_a_point_and_never_behind(shape, objects):
    """Ours may decline a newcomer, which theirs must admit. That is worth at most one slot."""
    requests = trace(shape)
    ours = sum(requests.hits(Belady(), objects))
    theirs = sum(their_hits("Belady", requests, objects))
    assert theirs <= ours <= sum(their_hits("Belady", requests, objects + 1))
    assert ours - theirs <= 0.005 * REQUESTS


@every_case
def test_w_tinylfu_is_within_three_points(shape, objects):
    """Not hit for hit: theirs counts in a sketch, and ages it by another rule."""
    requests = trace(shape)
    ours = np.mean(requests.hits(WTinylfu(), objects))
    assert -0.02 < ours - np.mean(their_hits("WTinyLFU", requests, objects)) < 0.03
