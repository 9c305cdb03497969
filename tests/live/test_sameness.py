"""When two notes are the same, and that no other note is lost or hidden for their sake."""

import pytest
from live.notes import POLICIES, fill, keys

from overwinter.live.choosing import DEFAULT_POLICY

QUESTIONS = {"nuts": "Is the guest allergic to peanuts?", "lease": "Does the lease renew?"}


@pytest.mark.parametrize("policy", sorted(set(POLICIES) - {"no_memory"}))
def test_facts_with_the_same_short_text_stay_apart(on_file, policy):
    memory = on_file(20_000, policy=policy)
    for key, question in QUESTIONS.items():
        memory.report(memory.recall(question), helped=[])
        memory.remember("Yes.", cue=question, key=key)
    assert keys(memory.notes()) == ["nuts", "lease"]
    memory.forget("nuts")
    assert keys(memory.notes()) == ["lease"]


@pytest.mark.parametrize("policy", [None, DEFAULT_POLICY])
@pytest.mark.parametrize("top_k", [1, 2, 3])
@pytest.mark.parametrize("options", [{}, {"answer": True}, {"kind": "episode"}])
def test_a_reported_success_hides_no_note(on_file, policy, top_k, options):
    memory = on_file(20_000, policy=policy, top_k=top_k)
    for text in "Refunds need approval.", "The VPN needs a smaller MTU.", "Tests need a seed.":
        memory.remember(text)
    for thing in "flight", "hotel", "train":
        memory.report(memory.recall(query := f"book the Tokyo {thing}"), success=True)
        given = {"answer": thing} if "answer" in options else options
        memory.remember(f"Tokyo {thing}: 3 May.", cue=query, **given)
    found = memory.recall("Tokyo flight, hotel and train").notes
    assert ["Tokyo" in note.text for note in found] == [True] * top_k


@pytest.mark.parametrize("policy", [DEFAULT_POLICY, "lru", "lfu", "ttl", "helped_lru"])
def test_saving_a_note_again_refreshes_it(on_file, policy):
    memory = on_file(15, policy=policy)
    key = memory.remember("likes metric units")
    first = memory.why(key).written
    for number in range(20):
        memory.recall("anything")
        assert memory.remember("likes metric units") == key
        fill(memory, 1, number)
        assert key in keys(memory.notes())
    assert len(memory.notes() + memory.archived()) == 21
    assert memory.why(key).written > first


def test_saving_an_archived_note_again_brings_it_back(opened):
    memory = opened(9)
    key = memory.remember("likes metric units")
    fill(memory, 5)
    assert memory.remember("likes metric units") == key
    assert key in keys(memory.notes())
    assert key not in keys(memory.archived())


def test_another_key_cue_or_answer_makes_another_note(opened):
    memory = opened()
    ways = [{"key": "a"}, {"key": "b"}, {"cue": "c"}, {"answer": "d"}, {"answer": "e"}]
    assert len({memory.remember("Yes.", **way) for way in ways}) == len(memory.notes()) == 5


@pytest.mark.parametrize("options", [{"policy": DEFAULT_POLICY}, {"policy": "lru", "merge": True}])
def test_notes_with_one_answer_are_merged_and_one_always_stands_for_them(opened, options):
    memory = opened(**options)
    first, second, third = (memory.remember(f"Lift it {n}.", answer="lift") for n in range(3))
    assert (keys(memory.notes()), keys(memory.archived())) == ([first], [third, second])
    memory.remember("Lift it at once.", key=first, answer="lift")
    assert [note.text for note in memory.notes()] == ["Lift it at once."]
    memory.remember("Wait a day.", key=first, answer="wait")
    assert sorted(keys(memory.notes())) == [first, third]
    memory.forget(third)
    assert (sorted(keys(memory.notes())), memory.archived()) == ([first, second], [])


def test_the_archive_and_the_journal_have_no_bound_unless_one_is_set(on_file):
    rows = on_file()._namespace.rows
    assert rows.read(lambda: [rows.bound("archive"), rows.bound("journal")]) == [float("inf")] * 2


def test_a_duplicate_returns_also_where_an_older_note_had_its_answer(on_file):
    memory = on_file(30, merge=True)
    memory.remember("the oldest", answer="fix")
    fill(memory, 12)
    standing, duplicate = (memory.remember(text, answer="fix") for text in ("newer", "newest"))
    assert duplicate in keys(memory.archived())
    memory.forget(standing)
    assert duplicate in keys(memory.notes())


@pytest.mark.parametrize("cue", ["", " ", "\n"])
def test_a_note_with_a_blank_cue_is_found_by_its_text(on_file, cue):
    memory = on_file(top_k=1)
    memory.remember("Book the travel early.")
    key = memory.remember("Lift the travel block.", cue=cue)
    assert keys(memory.recall("lift the travel block").notes) == [key]
