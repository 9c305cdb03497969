"""The model as the bank's keeper and as the player, with a stub in its place."""

import pytest
from support import write_study

from overwinter import Adviser, OverwinterError
from overwinter.study.study import load_study
from overwinter.worlds.crafter.agents.prompted import read_action
from overwinter.worlds.crafter.banks.model_kept import (
    MOST_ENTRIES,
    ModelBank,
    read_edits,
    read_reminder,
)
from overwinter.worlds.crafter.model_calls import ModelCalls

MODEL = {"model": "stub", "revision": "one"}


def keeper(edits, choice):
    return lambda messages: edits if messages[-1]["content"].startswith("Bank:") else choice


def last_turns(stub):
    return [request["messages"][-1]["content"] for request in stub.requests]


@pytest.mark.parametrize(
    ("reply", "edits"),
    [
        (
            "KNOWLEDGE: tree at (1, 2)\nDELETE: #3",
            [("knowledge", "tree at (1, 2)"), ("delete", "3")],
        ),
        (
            "Sure!\n1. **Procedure:** eat cow\r\n- `status: ok`",
            [("procedure", "eat cow"), ("status", "ok")],
        ),
        ("None.", []),
        ("KNOWLEDGE:\nDELETE: all", None),
        ("I have no knowledge: sorry", None),
        ("", None),
    ],
)
def test_edits_are_read_line_by_line(reply, edits):
    assert read_edits(reply) == edits


@pytest.mark.parametrize(
    ("reply", "reminder"),
    [("REMIND: eat cow\nSILENT", "eat cow"), ("**Silent**", ""), ("REMIND:", None), ("Hi", None)],
)
def test_a_choice_is_a_reminder_or_silence_or_unread(reply, reminder):
    assert read_reminder(reply) == reminder


@pytest.mark.parametrize(
    ("reply", "action"),
    [
        ("do", "do"),
        ("Action: do.", "do"),
        ("I choose `do` now", "do"),
        ("What I do is Move Left, then sleep", "move_left"),
        ("make_wood_pickaxe", "make_wood_pickaxe"),
        ("I do not know", None),
    ],
)
def test_the_first_action_named_is_taken(reply, action):
    assert read_action(reply) == action


def revised(scene, *replies):
    """The bank after these edits, and what it was last shown of itself."""
    script, shown = iter(replies), []

    def complete(messages):
        shown.append(messages[-1].content)
        return next(script)

    bank = ModelBank(ModelCalls(complete, len(replies)))
    for _ in replies:
        bank.revise([scene()])
    return bank, shown[-1]


def test_edits_save_and_delete_by_id_and_the_status_is_private(scene):
    first = "KNOWLEDGE: a\nPROCEDURE: b\nSTATUS: old\nKNOWLEDGE: a"
    bank, shown = revised(scene, first, "DELETE: 1\nDELETE: 9\nKNOWLEDGE: c\nSTATUS: new", "NONE")
    assert bank.whole() == "b\nc"
    assert shown.startswith("Bank:\n2. procedure: b\n3. knowledge: c\nstatus: new\n")


def test_a_full_bank_drops_its_oldest_entry(scene):
    bank, _ = revised(scene, *(f"KNOWLEDGE: {n}" for n in range(MOST_ENTRIES + 2)))
    assert bank.whole().split() == [str(n) for n in range(2, MOST_ENTRIES + 2)]


def test_the_keeper_runs_every_six_steps_on_the_last_eight_and_is_shown_whole(stub, episode):
    stub.answer = keeper("KNOWLEDGE: be brave", "unused")
    measured = episode("model_whole", steps=20, **MODEL)
    actions = [turn.partition("Actions: ")[2].partition("\n")[0] for turn in last_turns(stub)]
    assert [len(each.split(", ")) for each in actions] == [6, 8, 8]
    assert (measured["inject_rate"], measured["extra_tokens"]) == (14 / 20, 14 * 4)
    assert measured["unparsed_rate"] == 0
    assert measured["memory_tokens"] > 3 * 300


def test_a_selected_reminder_follows_the_edits_and_lasts_one_step(stub, episode, arm):
    stub.answer = keeper("Well.\nknowledge: be brave", "REMIND: keep going now")
    measured = episode("model_selective", steps=20, **MODEL)
    assert (measured["inject_rate"], measured["extra_tokens"]) == (3 / 20, 3 * 5)
    assert len(stub.requests) == arm("model_selective").most_calls(20) == 6
    first, second = (request["messages"] for request in stub.requests[:2])
    assert second[:-1] == [*first, {"role": "assistant", "content": "KNOWLEDGE: be brave"}]


def test_the_scripted_agent_acts_on_what_the_model_wrote(stub, episode):
    stub.answer = keeper("PROCEDURE: collect a sapling, then place the plant", "unused")
    told, untold = (episode(name, steps=40, **MODEL) for name in ("model_whole", "no_memory"))
    assert (told["place_plant"], untold["place_plant"]) == (1, 0)


@pytest.mark.parametrize(("edits", "rate"), [("NONE", 0.5), ("Lovely day.", 1)])
def test_a_reply_that_cannot_be_parsed_is_silence_and_is_counted(stub, episode, edits, rate):
    stub.answer = keeper(edits, "You should place a table.")
    measured = episode("model_selective", steps=20, **MODEL)
    assert (measured["inject_rate"], measured["unparsed_rate"]) == (0, rate)


@pytest.mark.parametrize(("name", "agent"), [("model_selective", "capable"), ("gated", "model")])
def test_a_failed_call_fails_the_cell(stub, episode, name, agent):
    stub.faults = [lambda handler: handler.send({"error": "no such model"}, 400)]
    with pytest.raises(OverwinterError, match="refused the call"):
        episode(name, steps=8, agent=agent, **MODEL)


def test_the_model_plays_from_its_context_and_a_rerun_asks_nothing(stub, episode):
    stub.answer = lambda asked: (
        "do" if "to tree.\n" in asked[-1]["content"].rpartition("Step")[2] else "move left"
    )
    measured = episode("always", steps=6, budget=300, agent="model", **MODEL)
    assert (measured["collect_wood"], measured["unparsed_actions"]) == (1, 0)
    assert measured["memory_tokens"] == 0
    last = last_turns(stub)[-1]
    assert last.index("Step 4.") < last.index("Memory: Next:") < last.index("Step 5.")
    assert "Step 3." not in last
    assert episode("always", steps=6, budget=300, agent="model", **MODEL) == measured
    assert len(stub.requests) == 6


def test_a_player_that_names_no_action_waits(stub, episode):
    stub.answer = lambda _: "Hello!"
    assert episode("no_memory", steps=2, agent="model", **MODEL)["unparsed_actions"] == 1
    assert "You chose noop." in last_turns(stub)[-1]


def test_an_arm_cannot_ask_more_than_it_declared(stub, episode):
    class Sly(Adviser):
        def advise(self, seen):
            return self.model.ask([("user", seen.text)], str)

    with pytest.raises(OverwinterError, match="`most_calls`, 0"):
        episode(Sly(), **MODEL)
    assert stub.requests == []


def study(tmp_path, policy, **world):
    grid = {"policy": policy, "schedule": "episode", "budget": 600, "seed": 1}
    content = {"world": {"type": "crafter", **world}, "grid": grid}
    return load_study(write_study(tmp_path / "s.yaml", content))


@pytest.mark.parametrize(
    ("policy", "agent", "calls", "evidence"),
    [
        ("gated", "weak", 0, "Scripted agent"),
        ("model_whole", "weak", 33, "Real model keeps the bank (stub at one)"),
        ("model_selective", "model", 266, "Real model plays (stub at one)"),
    ],
)
def test_a_study_knows_its_calls_and_its_evidence(tmp_path, policy, agent, calls, evidence):
    loaded = study(tmp_path, policy, agent=agent, **MODEL)
    use = loaded.points[0].model_use
    assert (use.most_calls if use else 0, loaded.evidence) == (calls, evidence)


def test_a_study_that_needs_a_model_must_name_one(tmp_path):
    with pytest.raises(OverwinterError, match=r"s\.yaml.*model_whole.*`model` and a `revision`"):
        study(tmp_path, "model_whole")
