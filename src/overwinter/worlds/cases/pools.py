"""Deal out a pool of texts under a generated schedule, none of them twice."""

import heapq
from collections import defaultdict
from functools import cache
from itertools import product

import numpy as np

from overwinter.seeding import generator
from overwinter.streams.stream import Stream
from overwinter.tables.cases import CaseLog

_TICKETS_AN_ANSWER = 100
_SYSTEMS = (
    ("payroll", "the payroll run", "salary payments", "the payslip service"),
    ("backup", "the nightly backup", "the snapshot job", "our archive copy"),
    ("vpn", "the VPN", "remote access", "the VPN gateway"),
    ("invoices", "invoicing", "the invoice batch", "the billing service"),
    ("mail", "the mail server", "outgoing email", "the mail relay"),
    ("printer", "the printer", "the print queue", "label printing"),
    ("database", "the database", "the main replica", "the database cluster"),
    ("website", "the website", "the web shop", "our landing page"),
    ("calendar", "the calendar", "room booking", "the shared calendar"),
    ("reports", "the quarterly report", "the dashboard", "the reporting tool"),
    ("builds", "the build server", "the release pipeline", "the nightly build"),
    ("phones", "the phone system", "call routing", "the phone line"),
)
_FAULTS = (
    ("restart", "is down", "has stopped responding", "crashed", "does not start"),
    ("scale", "is very slow", "keeps timing out", "takes ages", "is lagging badly"),
    ("access", "rejects my password", "says access denied", "locked me out", "wants a new login"),
    ("space", "is out of space", "says the disk is full", "hit its quota", "has no storage left"),
    ("renew", "has an expired licence", "needs renewing", "warns of expiry", "is past its date"),
    ("repair", "shows wrong data", "has duplicates", "lost some records", "gives odd totals"),
)
_OPENINGS = ("", "Hello, ", "Urgent: ", "Since this morning ", "It seems that ", "Once again ")
_CLOSINGS = (".", ", please help.", " for the whole team.", " after the update.", ". Any idea?")


@cache
def generated_pool() -> CaseLog:
    """Made-up tickets, so that `cases` runs with no download. They show nothing about real work.

    Each answer is a system and a fault, and its tickets name the two in varying words.
    """
    rng = generator(0, "generated pool")
    texts: list[str] = []
    names = []
    for (system, *subjects), (fix, *symptoms) in product(_SYSTEMS, _FAULTS):
        wordings = [
            f"{a}{b} {c}{d}" for a, b, c, d in product(_OPENINGS, subjects, symptoms, _CLOSINGS)
        ]
        texts += rng.choice(wordings, _TICKETS_AN_ANSWER, replace=False).tolist()
        names.append(f"runbooks/{system}-{fix}")
    answers = tuple((row // _TICKETS_AN_ANSWER,) for row in range(len(texts)))
    return CaseLog(tuple(texts), answers, tuple(names), np.zeros(len(texts)))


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
