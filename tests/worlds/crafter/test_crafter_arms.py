"""The rule-kept bank, the arms that show it, and the metrics."""

import numpy as np
import pytest
from support import write_study

from overwinter import Adviser, OverwinterError
from overwinter.study.study import load_study
from overwinter.worlds.crafter.banks.rule_kept import RuleBank
from overwinter.worlds.crafter.description import official_score
from overwinter.worlds.crafter.scoring import Turn, score
from overwinter.worlds.finding import describe

VARIED = ["move_left", "move_up", "do"]


@pytest.fixture
def spoken(scene):
    """The steps at which an arm speaks, as the player takes these actions."""

    def watch(policy, actions, unlocks=None, seed=0):
        policy.bank, policy.rng, steps = RuleBank(), np.random.default_rng(seed), []
        policy.start()
        for step, action in enumerate(["", *actions]):
            seen = scene(step, action=action, unlocked=(unlocks or {}).get(step, ()))
            policy.bank.note(seen)
            if text := policy.advise(seen):
                assert text == policy.bank.reminder()
                steps.append(step)
        return steps

    return watch


@pytest.fixture
def bank(scene):
    bank = RuleBank()
    bank.note(scene(0, {(1, 0): "tree", (-4, 0): "tree", (3, 3): "water"}, action=""))
    bank.note(scene(1, {(-4, 0): "tree", (3, 3): "water"}, unlocked=("collect_wood",)))
    bank.note(scene(2, position=(20, 0), action="place_table", failed=True, held={"wood": 1}))
    return bank


def test_the_bank_keeps_what_has_left_the_view_and_drops_what_it_saw_vanish(bank):
    assert bank.whole() == (
        "Next: place_table, collect_drink, eat_cow, collect_sapling, wake_up. "
        "Seen: water at (3, 3), tree at (-4, 0). Done: collect_wood. "
        "Failed: place_table on grass x1. Holding: wood 1."
    )


def test_a_reminder_names_two_goals_that_can_be_pursued_and_their_places(bank, scene):
    expected = "Next: place_table, collect_drink. Seen: tree at (-4, 0), water at (3, 3)."
    assert bank.reminder() == expected
    bank.note(scene(3, position=(20, 0), unlocked=("place_table", "collect_drink")))
    assert bank.open_goals()[0] == "make_wood_pickaxe"  # but it has seen no table
    assert bank.reminder() == "Next: collect_sapling, wake_up."


def test_the_gate_fires_on_a_stall_and_then_at_every_cooldown(arm, spoken):
    assert spoken(arm("gated"), VARIED * 16) == [20, 32, 44]
    assert spoken(arm("gated", stall=2, cooldown=1), VARIED * 2) == [2, 3, 4, 5, 6]


def test_an_unlock_restarts_the_stall(arm, spoken):
    assert spoken(arm("gated"), VARIED * 16, {15: ("collect_wood",)}) == [35, 47]


def test_a_loop_is_four_of_one_action_in_six_with_no_unlock(arm, spoken):
    assert spoken(arm("gated"), ["do", "noop", "do", "sleep", "do", "do"]) == [6]
    assert spoken(arm("gated"), ["do", "noop", "do", "sleep", "do", "noop", "do"]) == []
    assert spoken(arm("gated"), ["do"] * 22, {3: ("collect_wood",)}) == [9, 21]


def test_the_controls_speak_at_their_rate_evenly_or_not(arm, spoken):
    even = spoken(arm("periodic", rate=0.125), VARIED * 133)
    uneven = spoken(arm("random", rate=0.125), VARIED * 133)
    assert (len(even), set(np.diff(even))) == (50, {8})
    assert 35 < len(uneven) < 65
    assert len(set(np.diff(uneven))) > 8
    assert spoken(arm("periodic", rate=0.125), VARIED * 3, seed=1)[0] != even[0]


def test_memory_displaces_observations_by_its_length(episode):
    none, short, whole = (episode(name) for name in ("no_memory", "always", "full_context"))
    assert [each["inject_rate"] for each in (none, short, whole)] == [0, 1, 1]
    assert 0 == none["extra_tokens"] < short["extra_tokens"] < whole["extra_tokens"]
    assert none["recalled"] > short["recalled"] > whole["recalled"]
    declared = describe("crafter")
    assert none.keys() == declared.metrics.keys() - declared.pooled.keys()


class Saying(Adviser):
    def __init__(self, text):
        self.text = text

    def advise(self, seen):
        return self.text


def test_empty_talk_costs_only_the_context_that_it_takes(episode):
    quiet, chatty = (episode(Saying(t), steps=80, budget=30_000) for t in ("", "la " * 500))
    assert chatty["extra_tokens"] == 80 * 502
    unaffected = quiet.keys() - {"extra_tokens", "inject_rate", "wasted_rate"}
    assert {name: quiet[name] for name in unaffected} == {name: chatty[name] for name in unaffected}
    flooded = episode(Saying("la " * 500), steps=20, budget=300)
    assert flooded["recalled"] == 0
    assert 20 * 150 < flooded["extra_tokens"] < 20 * (300 - 63)


def test_advice_that_is_not_text_is_refused(episode):
    with pytest.raises(OverwinterError, match="must return text"):
        episode(Saying(None))


def test_a_reminder_is_wasted_with_no_unlock_in_its_step_or_the_next_five():
    turns = [Turn(shown=7 * (at in (0, 1, 6, 7)), recalled=at, unlocked=()) for at in range(10)]
    turns[6] = turns[6]._replace(unlocked=("collect_wood", "wake_up"))
    result = score(turns, steps=25)  # it died early
    expected = {"achievements": 2 / 22, "inject_rate": 0.4, "extra_tokens": 28, "steps_lived": 10}
    expected |= {"wasted_rate": 0.5, "wasted_chance": 0.4, "wake_up": 1, "eat_cow": 0}
    assert {name: result.metrics[name] for name in expected} == expected
    progress = result.curves["progress"]
    assert (progress.x, progress.y) == ([0, 10, 20, 25], [0, 2 / 22, 2 / 22, 2 / 22])


def test_the_official_score_is_a_geometric_mean_of_percentages():
    unlocked = np.zeros((100, 22))
    assert official_score(unlocked) == 0
    assert official_score(unlocked + 1) == pytest.approx(100)
    unlocked[:3, :11] = unlocked[:24, 11:] = 1
    assert official_score(unlocked) == pytest.approx(9)  # sqrt((1 + 3) * (1 + 24)) - 1


def test_a_budget_that_holds_no_observation_is_refused_at_its_line(tmp_path):
    grid = {"policy": "gated", "schedule": "episode", "budget": 199, "seed": 1}
    with pytest.raises(OverwinterError, match=r"s\.yaml.*5.*budget.*at least 200 context tokens"):
        load_study(write_study(tmp_path / "s.yaml", {"world": "crafter", "grid": grid}))
