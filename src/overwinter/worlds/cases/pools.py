"""Deal out a pool of texts under a generated schedule, none of them twice."""

import heapq
from collections import defaultdict

import numpy as np

from overwinter.seeding import generator
from overwinter.streams.stream import Stream
from overwinter.tables.cases import CaseLog


def deal(pool: CaseLog, stream: Stream, seed: int) -> CaseLog:
    """Each of the schedule's families gets answers of its own, and draws on their texts."""
    rng = generator(seed, "pool")
    rows = np.empty(len(stream), dtype=int)
    for family, supply in _shared_out(pool, stream, rng).items():
        tasks = np.flatnonzero(stream.family == family)
        if len(supply) < len(tasks):
            raise ValueError(
                f"a family has {len(tasks):,} tasks, and its answers have {len(supply):,} texts. "
                f"The pool's {len(pool):,} texts are not used twice, so take a shorter schedule"
            )
        rows[tasks] = rng.choice(supply, len(tasks), replace=False)
    dealt = rows.tolist()
    return CaseLog(
        texts=tuple(pool.texts[row] for row in dealt),
        answers=tuple(pool.answers[row] for row in dealt),
        names=pool.names,
        day=stream.day,
        labels=pool.labels and tuple(pool.labels[row] for row in dealt),
    )


def _shared_out(pool: CaseLog, stream: Stream, rng: np.random.Generator) -> dict[int, list[int]]:
    """Rows by family. Answers go, in random order, to the family with the fewest texts a task."""
    by_answer = defaultdict(list)
    for row in {text: row for row, text in enumerate(pool.texts)}.values():
        by_answer[pool.answers[row][0]].append(row)
    tasks = np.bincount(stream.family).tolist()
    supplies: dict[int, list[int]] = {family: [] for family, count in enumerate(tasks) if count}
    if len(by_answer) < len(supplies):
        raise ValueError(
            f"the pool has {len(by_answer):,} answers, too few for {len(supplies):,} `families`"
        )
    neediest = [(0.0, family) for family in supplies]
    for answer in rng.permutation(sorted(by_answer)).tolist():
        family = neediest[0][1]
        supplies[family] += by_answer[answer]
        heapq.heapreplace(neediest, (len(supplies[family]) / tasks[family], family))
    return supplies
