"""What episodes share, and the shortcuts in the engine, change no result."""

import numpy as np
import pytest

from overwinter.worlds.crafter.agents import belief
from overwinter.worlds.crafter.agents.scripted import SETTINGS
from overwinter.worlds.crafter.context import Context
from overwinter.worlds.crafter.engine import _FastRandom
from overwinter.worlds.crafter.game import Game, StepTree
from overwinter.worlds.crafter.game_rules import ACTIONS


@pytest.mark.parametrize("most_kept", [10_000, 45])
def test_episodes_that_branch_from_each_other_see_what_separate_games_do(most_kept, monkeypatch):
    monkeypatch.setattr("overwinter.worlds.crafter.game._MOST_STEPS", most_kept)
    rng, tree = np.random.default_rng(0), StepTree(1000)
    actions = rng.choice(ACTIONS[:6], 40).tolist()
    for branch_at in (40, 40, 25, 0, 39, 12, 30):
        actions[branch_at:] = rng.choice(ACTIONS[:6], 40 - branch_at).tolist()
        episode, game = tree.new_episode(), Game(1000)
        for action in actions:
            episode.act(action)
            game.act(action)
            assert (episode.seen, episode.is_over) == (game.seen, game.is_over)
    assert tree.size <= min(most_kept, 40 + 15 + 40 + 1 + 28 + 10)


def test_a_policy_that_changes_an_observation_does_not_reach_the_next_episode():
    tree, game = StepTree(1000), Game(1000)
    game.act("move_left")
    for _ in range(2):
        episode = tree.new_episode()
        episode.act("move_left")
        assert (episode.seen, episode.seen.tiles) == (game.seen, game.seen.tiles)
        episode.seen.inventory.clear()
        episode.seen.tiles.clear()


def test_episodes_may_overlap():
    tree, game = StepTree(1000), Game(1000)
    first, second = tree.new_episode(), tree.new_episode()
    first.act("noop")
    for action in ("noop", "move_left"):
        second.act(action)
    for action in ("move_left", "noop"):
        first.act(action)
    for action in ("noop", "move_left", "noop"):
        game.act(action)
    assert first.seen == game.seen


def test_the_faster_generator_gives_numpys_draws():
    numpy_rng = np.random.RandomState(1000)
    numpy_rng.uniform()
    rng = _FastRandom.continuing(numpy_rng)
    for high in [*range(1, 150)] * 5:
        assert rng.randint(0, high) == numpy_rng.randint(0, high)
        assert rng.uniform() == numpy_rng.uniform()


def test_a_long_context_gives_the_same_belief_when_read_in_blocks(monkeypatch):
    game, texts = Game(1000), []
    for _ in range(70):
        texts.append(game.seen.text)
        game.act(SETTINGS["strong"](Context((), "", texts[-1])))
    contexts = [Context(tuple(texts[:n]), "Seen: tree at (1, 1).", texts[n]) for n in range(70)]
    in_blocks = list(map(belief.believe, contexts))
    monkeypatch.setattr(belief, "_BLOCK", 1000)
    for found, context in zip(in_blocks, contexts, strict=True):
        at_once = belief.believe(context)
        assert found == at_once
        assert list(found.tiles) == list(at_once.tiles)  # the order breaks ties in distance
