"""What an agent gets for its prompt: the brief, and a recall with its options."""

import random
from datetime import UTC, datetime

import pytest
from live.notes import POLICIES, fill, keys

from overwinter import AgentMemory, OverwinterError
from overwinter.live import embedding, limits
from overwinter.models.embedders import lexical
from overwinter.models.embedding import Embedder, estimate_tokens

ROOF = "The roof leaks above the server room."
SEARCHES = pytest.mark.parametrize("search", ["hybrid", "nearest", "distinct", None])


def test_the_brief_has_the_held_notes_with_pins_first_and_grows_at_its_end(opened):
    memory = opened(30)
    memory.remember("Yes.\n\nAsk first.", cue="Any allergy?")
    memory.remember("Be kind.", pinned=True)
    first = memory.brief()
    assert first == "Be kind.\n\nAny allergy?\n  Yes.\n\n  Ask first."
    memory.recall("allergy")
    memory.remember(ROOF)
    assert memory.brief() == f"{first}\n\n{ROOF}"
    assert memory.brief(max_tokens=4) == "Be kind."


def test_a_shorter_brief_has_the_pins_and_then_the_latest_notes(opened):
    memory = opened(None)
    memory.remember("Be kind.", pinned=True)
    memory.remember_many(["In Oslo.", "In Bergen.", "In Molde."])
    assert memory.brief(max_tokens=9) == "Be kind.\n\nIn Bergen.\n\nIn Molde."


@pytest.mark.parametrize("policy", ["evergreen", "lru", "summarise_oldest"])
@pytest.mark.parametrize("watch", [False, True])
def test_the_brief_keeps_to_the_budget(policy, watch):
    memory = AgentMemory(None, 40, policy=policy, embedder="lexical", watch=watch)
    for number in range(30):
        memory.remember(f"a b c d {number}", cue=f"e f {number}" if number % 2 else None)
        assert 0 < estimate_tokens(memory.brief()) <= 40


@SEARCHES
def test_an_archived_note_is_found_on_request_and_then_held_again(opened, search):
    memory = opened(20, search=search)
    roof = memory.remember(ROOF)
    fill(memory, 10)
    assert roof not in keys(memory.recall("roof leaks above the server").notes)
    assert memory.recall("filler number 0", archived=True, top_k=1).notes[0].key == "note-2"
    other = opened(20, search=search)
    assert roof not in keys(other.recall("roof leaks above the server").notes)
    assert other.recall("roof leaks above the server", archived=True).notes[0].key == roof
    assert (ROOF in memory.brief(), memory.why(roof).state) == (True, "held")
    assert memory.brief().startswith(ROOF)  # before any later note that may correct it
    assert memory.tokens <= 20
    assert len({*keys(memory.notes()), *keys(memory.archived())}) == 11


def test_a_search_of_the_archive_finds_what_no_budget_would():
    rng, words = random.Random(1000), [f"w{n}x" for n in range(300)]
    texts = [" ".join(rng.sample(words, 6)) for _ in range(120)]
    bounded, unbounded = (AgentMemory(None, budget, embedder="lexical") for budget in (100, None))
    for memory in bounded, unbounded:
        memory.remember_many(texts)
    for text in rng.sample(texts, 30):
        query = " ".join(text.split()[:4])
        found = [each.recall(query, archived=True).notes[0].text for each in (bounded, unbounded)]
        assert found == [text, text]
    assert len(bounded.notes()) < 10 < len(unbounded.notes()) == 120


def test_a_searched_archive_still_forgets_replaces_and_keeps_its_bound(opened, monkeypatch):
    monkeypatch.setattr(limits, "CHECKPOINT_EVERY", 3)
    memory = opened(9, archive=4)
    memory.recall("anything", archived=True)
    written = fill(memory, 12)
    gone, replaced = keys(memory.archived())[:2]
    memory.forget(gone)
    memory.remember("filler anew", key=replaced)
    for each in memory, opened(9):
        found = each.recall("filler", archived=True, top_k=99).notes
        assert {note.key for note in found}.isdisjoint([gone, written[0]])
        assert [note.text for note in found if note.key == replaced] == ["filler anew"]


@pytest.mark.parametrize("count", [2, 150])
def test_a_score_tells_a_match_from_none_whatever_the_size(count):
    memory = AgentMemory(None, None, embedder="lexical")
    memory.remember_many([ROOF, *(f"Invoice {n} was paid by card." for n in range(count))])
    assert 0.7 < memory.recall("roof leaks").notes[0].score <= 1
    assert all(0 <= note.score < 0.5 for note in memory.recall("zebra quiz").notes)
    assert [note.text for note in memory.recall("roof leaks", min_score=0.5).notes] == [ROOF]


def test_a_note_that_a_limit_leaves_out_was_not_shown(opened):
    memory = opened()
    written = fill(memory, 6)
    assert len(memory.recall("filler", top_k=5, max_tokens=7).notes) == 2
    assert len(memory.recall("filler", top_k=5).notes) == 5
    assert sum(memory.why(key).shown for key in written) == 7


@SEARCHES
def test_a_filter_comes_before_the_ranking(opened, search):
    memory, day = opened(40, search=search), datetime(2020, 1, 2, tzinfo=UTC)
    north = memory.remember(ROOF, metadata={"site": "north", "tags": ["wet", "old"]}, written=day)
    south = memory.remember(ROOF, metadata={"site": "south"}, pinned=True)
    fill(memory, 12)

    def found(archived=True, **where):
        return opened(40, search=search).recall("filler", where=where, archived=archived).notes

    assert found(site="north", archived=False) == found(site="east") == found(floor=None) == []
    assert [(note.key, note.written) for note in found(site="north", tags="wet")] == [(north, day)]
    assert {*keys(found(site=["north", "south"]))} == {north, south}
    assert found(site="south", archived=False)[0].metadata == {"site": "south"}


@SEARCHES
@pytest.mark.parametrize("pinned", [False, True])
def test_where_finds_each_of_the_notes_that_share_an_answer(search, pinned):
    memory, sites = AgentMemory(None, 100, search=search, embedder="lexical"), ["n", "s", "e"]
    for site in sites:
        memory.remember("The printer jams.", answer="jam", metadata={"site": site}, pinned=pinned)
    for site in sites:
        found = memory.recall("printer", where={"site": site}, archived=True).notes
        assert [note.metadata for note in found] == [{"site": site}]


def test_a_changed_fact_keeps_its_earlier_versions_and_has_similar_notes(opened):
    memory = opened(20)
    for town in "Oslo", "Bergen", "Bodø":
        memory.remember(f"The user lives in {town}.", key="home")
    assert [old.text[18:] for old in memory.why("home").earlier] == ["Bergen.", "Oslo."]
    fill(memory, 9)
    new = memory.remember("The user lives in Molde.")
    assert (memory.why("home").state, keys(memory.similar(new))) == ("archived", ["home"])
    assert memory.why("home").shown == 0


@pytest.mark.parametrize("between", [0, 40])  # enough notes to archive the first two
@pytest.mark.parametrize("pinned", [None, True])
def test_a_fact_that_changes_back_comes_before_its_correction(tmp_path, between, pinned):
    memory = AgentMemory(tmp_path / "agent.db", 100, embedder="lexical")
    said, asked = "The weekly planning meeting of the platform team is on {}.", "planning meeting"
    monday = memory.remember(said.format("Monday"), metadata={"team": 1}, pinned=pinned)
    friday = memory.remember(said.format("Friday"), pinned=pinned)
    memory.report(memory.recall(asked, archived=True), helped=[friday, monday])
    fill(memory, between)
    assert memory.remember(said.format("Monday")) == monday
    assert memory.why(monday).helped == 1
    assert memory.brief().rfind("Monday") > memory.brief().find("Friday")
    for _ in "before", "after relearning":
        found = memory.recall(asked, archived=True).notes
        assert keys(found)[:2] == [monday, friday]
        assert (found[0].metadata, found[0].pinned) == ({"team": 1}, bool(pinned))
        memory.relearn()


def test_a_correction_comes_before_the_archived_note_that_it_corrects():
    memory = AgentMemory(None, 40, policy="fifo", search="hybrid", embedder="lexical")
    said = "The weekly planning meeting of the platform team is on {}."
    old = memory.remember(said.format("Monday"))
    for _ in range(3):
        memory.report(memory.recall("when is the planning meeting"), helped=[old])
    fill(memory, 14)
    new = memory.remember(said.format("Friday"))
    assert keys(memory.recall("when is the planning meeting", archived=True).notes)[:2] == [
        new,
        old,
    ]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"top_k": 0}, "top_k"),
        ({"min_score": 30}, "from 0 to 1"),
        ({"max_tokens": "9"}, "max_tokens"),
        ({"archived": "yes"}, "True or False"),
        ({"where": {"year": {"$gt": 2020}}}, "no operators"),
        ({"where": "site"}, "must map"),
    ],
)
def test_a_bad_option_is_named(options, said):
    with pytest.raises(OverwinterError, match=said):
        AgentMemory(None, 9, embedder="lexical").recall("roof", **options)


@pytest.mark.parametrize("policy", sorted(set(POLICIES) - {"no_memory"}))
def test_every_policy_runs_with_no_budget(policy):
    memory = AgentMemory(None, None, policy=policy, embedder="lexical")
    key = memory.remember(ROOF)
    assert keys(memory.recall("roof", archived=True).notes) == [key]


def test_an_embedder_that_cannot_load_fails_on_opening(tmp_path, monkeypatch):
    monkeypatch.setattr(embedding, "_loaded", set())
    monkeypatch.setattr(lexical, "embedder", lambda _: Embedder("lexical", "1", lambda _: 1 / 0))
    with pytest.raises(OverwinterError, match="the embedder lexical failed"):
        AgentMemory(tmp_path / "agent.db", 9, embedder="lexical")
    assert not list(tmp_path.iterdir())
