"""What happens to an agent's notes: found, pinned, evicted, declined and restored."""

import pytest
from live.notes import fill, keys

from overwinter import AgentMemory, OverwinterError, ScoredPolicy
from overwinter.memory.policies.lru import Lru


class Distinct(Lru):
    """Declines a note with the answer of one of its own."""

    def learn(self, task, outcome):
        for entry in outcome.offers:
            self.adopt(entry)

    def adopt(self, entry):
        if entry.answer not in {each.answer for each in self.store}:
            super().adopt(entry)


def test_a_note_is_found_by_its_cue_and_charged_for_both(opened):
    memory = opened(top_k=1)
    key = memory.remember("lift the block", cue="card abroad")
    memory.remember("the block is a cube")
    assert keys(memory.recall("card abroad").notes) == [key]
    assert keys(memory.recall("lift the block").notes) != [key]
    assert [note.tokens for note in memory.notes()] == [5, 5]
    assert memory.tokens == 10


def test_a_note_that_cannot_fit_is_refused_and_evicts_nothing(on_file):
    memory = on_file(10)
    held = [memory.remember("one two three", pinned=True), *fill(memory, 2)]
    with pytest.raises(OverwinterError, match=r"8 tokens cannot fit.* 10, of which pinned .* 3"):
        memory.remember("word " * 8)
    assert keys(memory.notes()) == held


def test_a_pinned_note_outlasts_everything_and_is_found(opened):
    memory = opened(12)
    fill(memory, 4)
    key = memory.remember("allergic to nuts", pinned=True)
    assert memory.tokens <= 12
    fill(memory, 20)
    memory.remember("allergic to peanuts", key=key)
    fill(memory, 20)
    assert opened(12, policy="fifo").recall("peanuts").notes[0].pinned
    with pytest.raises(OverwinterError, match=r"pinned notes .* cannot be 2"):
        opened(2)
    memory.remember("allergic to peanuts", key=key, pinned=False)
    fill(memory, 4)
    assert memory.why(key).state == "archived"


def test_an_evicted_note_is_restored_even_if_the_policy_ranks_it_lowest(opened):
    class Newest(ScoredPolicy):
        def score(self, entry, now):
            return -1 if "first" in entry.text else 0

    memory = opened(6, policy=Newest)
    first = memory.remember("the first\nnote")
    fill(memory, 2)
    assert [note.text for note in memory.archived()] == ["the first\nnote"]
    memory.restore(first)
    assert first in keys(memory.notes())
    assert (len(memory.archived()), memory.tokens) == (1, 6)
    with pytest.raises(OverwinterError, match="no note 'other' in the archive"):
        memory.restore("other")


def test_a_declined_note_is_in_the_archive_with_its_reason(on_file):
    memory = on_file(policy=Distinct)
    held = [memory.remember(f"Step {n}.\nThen restart.", answer=str(n)) for n in (1, 2)]
    copy = memory.remember("Step 1.\nThen restart.", cue="it hangs", answer="1")
    assert (keys(memory.notes()), keys(memory.archived())) == (held, [copy])
    assert "says the same" in str(memory.why(copy))
    with pytest.raises(OverwinterError, match="pinned=True"):
        memory.restore(copy)
    memory.restore(copy, pinned=True)
    assert keys(memory.notes()) == [*held, copy]


def test_an_outdated_text_is_never_shown_though_the_new_one_is_declined(on_file):
    memory = on_file(policy=Distinct)
    memory.remember("lives in Oslo", key="home", answer="Oslo")
    memory.remember("lives in Bergen", key="other", answer="Bergen")
    memory.remember("lives in Bergen", key="home", answer="Bergen")
    assert [note.text for note in memory.notes()] == ["lives in Bergen"]


def test_of_equal_notes_that_no_task_has_needed_the_oldest_go_first():
    with AgentMemory(None, 9, embedder="lexical") as memory:
        written = [memory.remember(f"{key}a {key}b {key}c", key=key) for key in "qrtyuxz"]
        assert keys(memory.notes()) == written[-3:]


def test_a_note_that_comes_late_is_still_merged_with_its_twin():
    with AgentMemory(None, 100, embedder="lexical") as memory:
        key = memory.remember("Lift the block.", answer="lift")
        for query in ("card abroad", "pin lost"):
            memory.report(memory.recall(query), helped=[])
        copy = memory.remember("Lift the block.", cue="card abroad", answer="lift")
        assert (keys(memory.notes()), keys(memory.archived())) == ([key], [copy])


def test_a_key_that_is_given_out_replaces_no_note(on_file):
    memory = on_file()
    memory.remember("mine", key="note-2")
    assert memory.remember("another") != "note-2"
    assert len(memory.notes()) == 2


def test_watching_evicts_nothing_and_tells_what_would_go(opened):
    watching, bound = opened(9, watch=True), opened(9, namespace="bound")
    written = fill(watching, 6)
    fill(bound, 6)
    assert (keys(watching.notes()), watching.tokens, watching.archived()) == (written, 18, [])
    assert keys(watching.would_evict()) == sorted(keys(bound.archived())) == written[:3]
    assert watching.recall("filler number 0").notes[0].key == written[0]
    assert watching.why(written[0]).state == "would be evicted"
    watching.close()
    memory = opened(9)
    assert (keys(memory.notes()), sorted(keys(memory.archived()))) == (written[3:], written[:3])


def test_why_tells_when_a_note_last_helped(opened):
    memory = opened(6)
    key = memory.remember("lift the block")
    assert "has not been shown" in str(memory.why(key))
    memory.report(memory.recall("block"), helped=[key])
    memory.report(memory.recall("block"), helped=[])
    memory.recall("block")
    fill(memory, 3)
    why = memory.why(key)
    assert (why.state, why.shown, why.helped) == ("archived", 3, 1)
    assert why.written <= why.last_helped <= why.last_shown <= why.evicted
    assert "to make room" in str(why)


def test_nothing_crosses_between_namespaces(opened):
    ours, theirs = opened(6, namespace="a"), opened(100, namespace="a%")
    ours.remember("our secret", key="k")
    theirs.remember("their secret", key="k")
    fill(theirs, 10)
    assert [note.text for note in ours.recall("secret").notes] == ["our secret"]
    with pytest.raises(OverwinterError, match="same namespace"):
        theirs.report(ours.recall("secret"), success=True)
    ours.forget("k")
    assert theirs.why("k").note.text == "their secret"


@pytest.mark.parametrize(
    "text", ["'); DROP TABLE overwinter_notes; --", "%s ? \0 \ud83d \U0001f600"]
)
def test_any_text_stays_text(opened, text):
    opened(namespace=text).remember(text, cue=text, key=text)
    memory = opened(namespace=text)
    recall = memory.recall(text)
    assert [(note.key, note.text, note.cue) for note in recall.notes] == [(text, text, text)]
    assert memory.report(recall, helped=[text])
    assert memory.forget(text)
