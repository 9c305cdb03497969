"""Small question logs, and the cells that play them."""

from datetime import UTC, datetime
from pathlib import Path

from overwinter.streams.schedules.cyclic import Cyclic
from overwinter.worlds.questions.description import DESCRIPTION
from overwinter.worlds.questions.simulation import Questions

SEASONS = Cyclic(visit=8, cycles=2)
SMALL = {"families": 3, "family_notes": 3, "dormancy": 20}
START = datetime(2026, 3, 1, tzinfo=UTC)


def note(text, id=None, **more):
    return {"kind": "note", "id": id, "text": text, **more}


def question(text, *evidence, **more):
    return {"kind": "question", "text": text, "evidence": evidence, **more}


# Each note takes 3 tokens.
HOUSE = [
    note("roof leaks badly", "roof"),
    note("lift is slow", "lift"),
    note("door code red", "door"),
    question("is the lift slow", "lift", category="one", answer="slow"),
    question("roof leaks, and door code", "roof", "door", category="two", answer="red"),
    question("anything else"),
]


def arm(name):
    return DESCRIPTION.policies.find(name, Path()).cls() if isinstance(name, str) else name


def cell(schedule, policy, budget=300, seed=1000, **settings):
    world = Questions(embedder="lexical", **settings)
    return world.play_cell(world.prepare(schedule, seed), arm(policy), budget, seed, True)


def metrics(*arguments, **settings):
    return cell(*arguments, **settings)[0].metrics
