"""Deal out a pool's notes and questions under a generated schedule."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import cycle, product
from typing import NamedTuple

import numpy as np

from overwinter.seeding import generator
from overwinter.streams.stream import Stream
from overwinter.tables.questions import QuestionLog
from overwinter.worlds.cases.pools import generated_pool as generated_tickets

_TEAMS = ("sales", "design", "legal", "support", "research", "finance")
GENERATED_FILLER = tuple(
    f"The {team} meeting of week {week} has moved to room {room}."
    for team, week, room in product(_TEAMS, range(1, 53), range(1, 6))
)


@dataclass(frozen=True, eq=False, kw_only=True)
class DealtLog(QuestionLog):
    families: tuple[int, ...]  # the schedule's, at each row


class _Row(NamedTuple):
    text: str
    id: str = ""
    evidence: tuple[int, ...] = ()
    cue: str = ""
    category: str = ""
    answer: str = ""
    day: float = 0
    family: int = 0


@cache
def generated_pool() -> QuestionLog:
    """Made-up runbooks, and the tickets that need them. They show nothing about real work."""
    tickets = generated_tickets()
    rows: list[_Row] = []
    notes: dict[int, int] = {}
    for text, (answer,) in zip(tickets.texts, tickets.answers, strict=True):
        name = tickets.names[answer]
        if notes.setdefault(answer, len(rows)) == len(rows):
            rows.append(_Row(f"See {name} for a ticket such as this. {text}", name))
        else:
            rows.append(_Row(text, evidence=(notes[answer],), answer=name))
    return _log_of(rows)


def deal(
    pool: QuestionLog, filler: Sequence[str], stream: Stream, family_notes: int, seed: int
) -> DealtLog:
    """A note is written just before its first question, and filler after every question.

    No question or filler comes twice until the others have been used.
    """
    rng, count = generator(seed, "pool"), len(stream.names) * family_notes
    by_note = defaultdict(list)
    for row in rng.permutation(pool.task_rows).tolist():
        by_note[pool.evidence[row][0]].append(row)
    if len(by_note) < count:
        raise ValueError(
            f"the pool has questions for {len(by_note):,} notes, too few for "
            f"{len(stream.names):,} `families` of {family_notes:,} `family_notes`"
        )
    notes = rng.permutation(sorted(by_note)).tolist()
    notes.sort(key=lambda note: len(by_note[note]) < len(stream) / count)  # too few questions
    questions = [cycle(by_note[note]) for note in notes[:count]]
    fillers = cycle(rng.permutation(len(filler)).tolist())
    chosen = stream.family * family_notes + rng.integers(family_notes, size=len(stream))

    rows: list[_Row] = []
    written: dict[int, int] = {}

    def add(source: int, evidence: tuple[int, ...] = ()) -> None:
        name = pool.ids[source] if pool.replaces[source] is None else f"row {source}"
        said = pool.cues[source], pool.categories[source], pool.answers[source]
        rows.append(_Row(pool.texts[source], name, evidence, *said, day, family))

    for place, day, family in zip(chosen, stream.day, stream.family.tolist(), strict=True):
        question = next(questions[place])
        for note in pool.evidence[question]:
            if written.setdefault(note, len(rows)) == len(rows):
                add(note)
        add(question, tuple(written[note] for note in pool.evidence[question]))
        rows.append(_Row(filler[next(fillers)], f"filler {len(rows)}", day=day, family=family))
    return _log_of(rows)


def _log_of(rows: list[_Row]) -> DealtLog:
    texts, ids, evidence, cues, categories, answers, day, families = zip(*rows, strict=True)
    return DealtLog(
        is_question=tuple(map(bool, evidence)),
        texts=texts,
        ids=ids,
        replaces=(None,) * len(rows),
        evidence=evidence,
        cues=cues,
        threads=("",) * len(rows),
        categories=categories,
        answers=answers,
        day=np.array(day, float),
        dates=np.full(len(rows), np.datetime64("NaT", "s")),
        families=families,
    )
