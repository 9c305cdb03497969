"""What `evergreen` keeps for an agent that writes in its own words, and reports nothing."""

import numpy as np
import pytest

from overwinter import AgentMemory
from overwinter.memory.policies.evergreen import Evergreen

TOPICS = ("billing", "search", "onboarding", "mobile", "hiring", "pricing", "security", "design")
RUNBOOK = "To fail over the payments database, drain the queue and promote the replica."
FAILOVER = "how do I fail over the payments database?"
on_and_off = pytest.mark.parametrize("on", [True, False])


def memory_of(budget, **parts):
    return AgentMemory(None, budget, policy=Evergreen(**parts), search="hybrid", embedder="lexical")


def held(memory):
    return [note.text for note in memory.notes()]


def passing(number):
    return f"The {TOPICS[number % 8]} review of week {number} has moved."


def babble(seed):
    """Notes that all look equally new, so that content cannot tell them apart."""
    rng = np.random.default_rng(1000 + seed)
    while True:
        yield " ".join("".join(rng.choice(list("bdfgklmnprtvz"), 5)) + "a" for _ in range(8))


@on_and_off
def test_a_note_that_recalls_keep_finding_outlasts_newer_ones(on):
    memory, notes = memory_of(300, recalls=on, content=False), babble(0)
    memory.remember(RUNBOOK)
    for number in range(120):
        if number % 5 == 0:
            memory.recall(FAILOVER)
        memory.remember(next(notes))
    assert (RUNBOOK in held(memory)) == on


def test_a_runbook_that_was_used_outlasts_a_long_silence_full_of_other_recalls():
    memory, notes = memory_of(800), babble(1)
    daily = [next(notes) for _ in range(8)]
    memory.remember_many([*daily, RUNBOOK])
    for number in range(700):
        memory.recall(FAILOVER if number in (2, 10, 30) else daily[number * 5 % 8][:20])
        memory.remember(next(notes))
    assert RUNBOOK in held(memory)


@pytest.mark.parametrize(
    ("fact", "chatter"),
    [
        ("The forklift's brakes must be replaced before use.", "Thanks, that sounds great, {}!"),
        ("Die Bremsen des Gabelstaplers sind defekt.", "Danke, das klingt wirklich gut, {}!"),
        ("Тормоза погрузчика нужно заменить.", "Спасибо, звучит отлично, {}!"),
        ("叉车的刹车必须在使用前更换。", "谢谢，听起来很不错，{}！"),  # noqa: RUF001
    ],
)
def test_a_fact_that_was_never_asked_for_outlasts_small_talk(fact, chatter):
    memory = memory_of(200)
    for number in range(90):
        text = fact if number == 30 else chatter.format("ABC"[number % 3])
        memory.remember(text, key=f"{number}")
    assert fact in held(memory)


def test_an_agent_that_recalls_before_every_turn_keeps_the_facts_of_a_conversation():
    memory, facts, kept = memory_of(400), babble(2), []
    for number in range(160):
        text = next(facts) if number % 16 == 0 else f"Yes, thanks, good idea, {TOPICS[number % 8]}."
        kept += [text] if number % 16 == 0 else []
        memory.recall(text)
        memory.remember(text, key=f"{number}", thread=f"day {number // 20}")
    assert set(kept) <= set(held(memory))


@pytest.mark.parametrize(("earlier", "count"), [(20, 2000), (90, 2000), (90, 100)])
def test_an_import_keeps_its_facts_wherever_they_stand_and_evicts_nothing_in_use(earlier, count):
    memory, facts = memory_of(600), babble(3)
    memory.remember(RUNBOOK)
    for number in range(earlier):
        memory.recall(FAILOVER if number % 2 else passing(number - 1))
        memory.remember(passing(number))
    every = count // 10
    texts = [passing(100 + n) if n % every else next(facts) for n in range(count)]
    memory.remember_many(texts)
    assert {RUNBOOK, *texts[::every]} <= set(held(memory))


FACTS = [
    RUNBOOK,
    "The roof leaks above the server room.",
    "The team meeting is on Monday at ten.",
    "Refunds over the limit need the approval of finance.",
    "Use tabs in the Makefile, and spaces in the rest.",
    "The staging cluster is rebuilt every night.",
    "The customer in Oslo wants invoices by post.",
    "Never deploy on the last day of a quarter.",
    "The signing key is kept in the office safe.",
    "The payments team is on call in the winter.",
    "Backups of the database are restored as a test each spring.",
    "The old search service must stay up for the mobile app.",
]


@pytest.mark.parametrize("at_once", [True, False])
@pytest.mark.parametrize("place", [0, 1, 30, 150, 300])
def test_a_run_of_facts_outlasts_routine_notes_wherever_it_stands(place, at_once):
    memory = memory_of(600)
    texts = [f"Build {4000 + number} passed its checks, and was shipped." for number in range(300)]
    texts[place:place] = FACTS
    for batch in [texts] if at_once else ([text] for text in texts):
        memory.remember_many(batch)
    assert set(FACTS) <= set(held(memory))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Tom owns the billing service.", "Correction: Lee owns the billing service now, not Tom."),
        ("The team meeting is on Monday at ten.", "The team meeting has moved to Friday."),
        ("The user lives in Berlin.", "The user has left Berlin, and now lives in Lisbon."),
        ("Deploy with make release.", "Do not deploy with make release: run the ship script."),
        ("Der Server steht im Keller.", "Der Server steht jetzt im dritten Stock."),
        ("会议在周一举行。", "更正：会议改到周五举行，不在周一。"),  # noqa: RUF001
    ],
)
def test_a_correction_in_other_words_is_not_evicted_before_the_fact_either(old, new):
    memory, notes = memory_of(120), babble(6)
    memory.remember(old)
    for _ in range(5):
        memory.recall(old)
    memory.remember(new)
    for _ in range(40):
        memory.remember(next(notes))
    assert {old, new} <= set(held(memory))


def test_a_correction_is_never_evicted_before_the_fact_that_it_corrects():
    memory, notes = memory_of(300), babble(4)
    old, middle, new = (f"The API rate limit is {n} requests a minute." for n in (100, 300, 500))
    memory.remember(old)
    for _ in range(5):
        memory.recall("what is the API rate limit?")
    memory.remember(middle)
    memory.remember(new)
    for _ in range(150):
        memory.remember(next(notes))
        assert new in held(memory) or old not in held(memory)
    assert old in held(memory)


def test_a_full_memory_takes_in_a_new_note_however_dull():
    memory, notes = memory_of(300), babble(5)
    for _ in range(60):
        memory.remember(next(notes))
        memory.remember(dull := "ok ok ok", key=next(notes))
        assert dull in held(memory)


def test_a_huge_note_does_not_flush_the_notes_in_use():
    memory, notes = memory_of(400), babble(6)
    used = [next(notes) for _ in range(10)]
    for text in used:
        memory.remember(text)
    for text in used * 3:
        memory.recall(text)
    memory.remember(" ".join(next(notes) for _ in range(22)))
    assert set(used) <= set(held(memory))
