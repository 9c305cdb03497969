"""The context, and the scripted agent that reads it."""

import json
import subprocess
import sys
from collections import Counter

import crafter
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from overwinter.worlds.crafter.agents.belief import Notes, read_notes
from overwinter.worlds.crafter.agents.scripted import SETTINGS
from overwinter.worlds.crafter.banks.rule_kept import RuleBank
from overwinter.worlds.crafter.context import LEAST_BUDGET, Context, count_tokens, fit
from overwinter.worlds.crafter.game import Game
from overwinter.worlds.crafter.game_rules import ACTIONS
from overwinter.worlds.crafter.simulation import play

STRONG = SETTINGS["strong"]
WITHOUT_THE_GAME = """
import json, sys
from overwinter.worlds.crafter.agents.scripted import SETTINGS
from overwinter.worlds.crafter.context import Context

for earlier, memory, current in json.load(sys.stdin):
    print(SETTINGS["capable"](Context(tuple(earlier), memory, current)))
assert "crafter" not in sys.modules
"""


def test_the_capable_agent_averages_five_achievements_and_the_settings_are_in_order(episode):
    weak, capable, strong = (
        np.mean(
            [22 * episode("no_memory", agent=a, seed=s)["achievements"] for s in range(1000, 1008)]
        )
        for a in ("weak", "capable", "strong")
    )
    assert weak < 5 <= capable < strong


def test_the_agent_acts_alike_on_its_contexts_alone_backwards_and_with_no_game(arm):
    contexts, actions = [], []

    def agent(context):
        contexts.append(context)
        actions.append(SETTINGS["capable"](context))
        return actions[-1]

    policy = arm("gated", stall=4, cooldown=2)
    policy.bank = RuleBank()
    policy.start()
    play(Game(1000), agent, policy, 600, 120)
    assert len(set(actions)) > 8
    again = subprocess.check_output(
        [sys.executable, "-c", WITHOUT_THE_GAME], input=json.dumps(contexts[::-1]), text=True
    )
    assert again.split() == actions[::-1]


def choices(scene, earlier=(), memory="", **now):
    """Over many steps, since the step's number changes the agent's dice."""
    return Counter(
        STRONG(Context(earlier, memory, scene(step, **now).text)) for step in range(20, 60)
    )


def test_water_out_of_view_is_found_only_while_the_context_holds_it(scene):
    thirsty = {"held": {"drink": 1}}
    sighting = scene(9, {(-4, 0): "water"}, position=(-3, 0)).text
    assert choices(scene, (sighting,), **thirsty).keys() == {"move_left"}
    assert choices(scene, memory="There is water at (-7, 0).", **thirsty).keys() == {"move_left"}
    assert choices(scene, **thirsty)["move_left"] < 10


def test_advice_is_followed_even_if_bad_but_not_into_lava_nor_with_a_zombie_at_hand(scene):
    tree = {(0, 1): "tree"}
    assert choices(scene, things=tree).keys() == {"do"}
    assert choices(scene, memory="move up", things=tree).keys() == {"move_up"}
    assert choices(scene, memory="move up", things=tree | {(0, -1): "lava"}).keys() == {"do"}
    assert choices(scene, memory="move up", things={(0, 1): "zombie"}).keys() == {"do"}


def test_what_it_sees_overrides_what_it_is_told(scene):
    told = "collect drink. water at (0, 1), water at (9, 0)"
    assert choices(scene, memory=told).keys() == {"move_right"}


def test_a_whole_history_does_what_being_told_does(scene):
    assert choices(scene, memory="Next: collect_sapling.").keys() == {"do"}
    assert choices(scene, (scene(0, action="").text,)).keys() == {"do"}
    assert choices(scene, (scene(1).text,))["do"] < 10


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        ("Place a table, then make_wood_pickaxe!", Notes(("place_table", "make_wood_pickaxe"))),
        ("Done: collect_wood. Next: eat the cow", Notes(("eat_cow",), ("collect_wood",))),
        ("The table is at (-3,12)", Notes(places=(((-3, 12), "table"),))),
        ("Do not place stone. make_iron_sword failed", Notes()),
        ("Have a nice day (1, 2)", Notes()),
    ],
)
def test_the_games_words_are_picked_out_of_free_text(text, notes):
    assert read_notes(text) == notes


@given(st.text() | st.from_regex(r"(water|table) at \(-?\d{1,5}, -?\d\)\. make iron sword"))
def test_any_memory_leads_to_an_action(scene, memory):
    now = scene(held={"drink": 1, "wood": 1, "iron": 1, "coal": 1}).text
    assert STRONG(Context((), memory, now)) in ACTIONS


@given(st.text(max_size=80), st.integers(0, 40), st.integers(LEAST_BUDGET, 1500))
def test_a_context_keeps_its_budget_and_holds_the_latest_that_fit(scene, text, copies, budget):
    seen, memory = [scene(step).text for step in range(20)], text * copies
    context = fit(seen, memory, budget)
    assert budget - count_tokens(seen[0]) < count_tokens(context.text) <= budget
    assert [*context.earlier, context.current] == seen[-1 - len(context.earlier) :]
    assert memory.strip().startswith(context.memory)
    assert context.memory == memory.strip() or not context.earlier


def test_the_least_budget_holds_the_longest_observation(scene):
    longest = scene(
        10_000,
        held=dict.fromkeys(crafter.constants.items, 9),
        action="make_stone_pickaxe",
        failed=True,
        unlocked=("make_stone_pickaxe", "wake_up"),
        asleep=True,
        position=(-32, -32),
    )
    assert count_tokens(longest.text) <= LEAST_BUDGET
