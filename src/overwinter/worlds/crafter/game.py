"""The real game, made to replay from a seed, and seen through the player's window alone."""

import pickle
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import crafter
import numpy as np

from overwinter.worlds.crafter.engine import new_env
from overwinter.worlds.crafter.game_rules import CREATURES, DIRECTIONS
from overwinter.worlds.crafter.observation import REACH_X, REACH_Y, Observation

_FACINGS = {offset: name for name, offset in DIRECTIONS.items()}
_MATERIALS = np.array(["edge", *crafter.constants.materials], dtype=object)  # by the game's ids

_MOST_STEPS = 10_000  # to bound memory


@lru_cache(maxsize=32)  # the map does not depend on the agent, so worlds share it too
def _at_start(seed: int) -> bytes:
    """Pickled, since loading is several times faster than `deepcopy`."""
    return pickle.dumps(new_env(seed))


class Game:
    """One episode. `seen` is the latest observation."""

    def __init__(self, seed: int) -> None:
        self._env = pickle.loads(_at_start(seed))
        self._origin = self._env._player.pos.tolist()
        self.seen = self._observe("", ())

    @property
    def is_over(self) -> bool:
        return bool(self._env._player.health <= 0)

    def act(self, action: str) -> None:
        before, known = self.seen, set(self._env._unlocked)
        self._env.step(self._env.action_names.index(action))
        after = self._observe(action, tuple(sorted(self._env._unlocked - known)))
        self.seen = replace(after, failed=True) if _has_failed(before, after) else after

    def skip_to(self, actions: Iterable[str], seen: Observation) -> None:
        """Take actions that are known to lead to `seen`."""
        for action in actions:
            self._env.step(self._env.action_names.index(action))
        self.seen = seen

    def _observe(self, action: str, unlocked: tuple[str, ...]) -> Observation:
        player, world = self._env._player, self._env._world
        x, y = player.pos.tolist()
        view = _MATERIALS.take(_window(world._mat_map, x, y)).tolist()
        objects = _window(world._obj_map, x, y)
        for place in objects.nonzero()[0].tolist():
            view[place] = _name(world._objects[objects[place]])
        return Observation(
            step=self._env._step,
            action=action,
            failed=False,
            unlocked=unlocked,
            asleep=player.sleeping,
            position=(x - self._origin[0], y - self._origin[1]),
            facing=_FACINGS[tuple(player.facing)],
            inventory={item: count for item, count in player.inventory.items() if count},
            view=tuple(view),
        )


def _window(grid: Any, x: int, y: int) -> Any:
    """Row by row, with zeros beyond the map."""
    width, height = grid.shape
    if not (REACH_X <= x < width - REACH_X and REACH_Y <= y < height - REACH_Y):
        grid, x, y = np.pad(grid, REACH_X), x + REACH_X, y + REACH_X
    return grid[x - REACH_X : x + REACH_X + 1, y - REACH_Y : y + REACH_Y + 1].T.ravel()


def _name(thing: Any) -> str:
    name = type(thing).__name__.lower()
    return "you" if name == "player" else "ripe" if name == "plant" and thing.ripe else name


def _has_failed(before: Observation, after: Observation) -> bool:
    """Whether the action changed nothing. It uses only the observations, so it leaks nothing."""
    if after.action == "noop" or after.unlocked or before.asleep or after.asleep:
        return False
    if after.action == "do" and before.ahead in {*CREATURES, "water", "ripe"}:
        return False

    def state(seen: Observation) -> object:
        return seen.position, seen.facing, seen.possessions

    has_dug = after.action == "do" and after.ahead != before.ahead
    return state(before) == state(after) and not has_dug


@dataclass(slots=True)
class _Node:
    seen: Observation
    is_over: bool
    next_by_action: dict[str, "_Node"] = field(default_factory=dict)


class StepTree:
    """Lets the episodes of one seed share their steps, as long as they take the same actions."""

    def __init__(self, seed: int) -> None:
        self.seed, self.size = seed, 0
        self.first = _Node(Game(seed).seen, is_over=False)

    def new_episode(self) -> "Replay":
        return Replay(self)


class Replay:
    """One episode, like a `Game`. It starts the real one only when it leaves the known steps."""

    def __init__(self, tree: StepTree) -> None:
        self._tree, self._step = tree, tree.first
        self._actions: list[str] = []
        self._game: Game | None = None
        self.seen = _own_copy(self._step.seen)

    @property
    def is_over(self) -> bool:
        return self._step.is_over

    def act(self, action: str) -> None:
        known = None if self._game else self._step.next_by_action.get(action)
        self._step = known or self._play(action)
        self._actions.append(action)
        self.seen = _own_copy(self._step.seen)

    def _play(self, action: str) -> _Node:
        if self._game is None:
            self._game = Game(self._tree.seed)
            self._game.skip_to(self._actions, self._step.seen)
        self._game.act(action)
        step = _Node(self._game.seen, self._game.is_over)
        if self._tree.size < _MOST_STEPS:
            self._tree.size += 1
            self._step.next_by_action[action] = step
        return step


def _own_copy(seen: Observation) -> Observation:
    """So that a policy which changes its dictionaries cannot reach another cell."""
    return replace(seen, inventory=dict(seen.inventory))
