"""The real game, made to replay from a seed, and seen through the player's window alone."""

import pickle
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, TypeVar
from unittest.mock import patch

import crafter
import numpy as np

from overwinter.worlds.crafter import noise
from overwinter.worlds.crafter.game_rules import CREATURES, DIRECTIONS, Place
from overwinter.worlds.crafter.observation import REACH_X, REACH_Y, Observation

T = TypeVar("T")

_FACINGS = {offset: name for name, offset in DIRECTIONS.items()}
_MATERIALS = ("edge", *crafter.constants.materials)  # by the game's ids


class _World(crafter.engine.World):  # type: ignore[misc]
    """The game's own lookups, on plain numbers, which are several times faster than NumPy's."""

    def __getitem__(self, pos: Any) -> tuple[Any, Any]:
        x, y = _plain(pos)
        if not (0 <= x < self.area[0] and 0 <= y < self.area[1]):
            return None, None
        return self._mat_names[self._mat_map.item(x, y)], self._objects[self._obj_map.item(x, y)]

    def chunk_key(self, pos: Any) -> tuple[int, int, int, int]:
        return _chunk_at(*_plain(pos), self.area, self._chunk_size)


def _plain(pos: Any) -> Any:
    return pos.tolist() if type(pos) is np.ndarray else pos


@lru_cache(maxsize=4096)
def _chunk_at(x: int, y: int, area: Place, size: Place) -> tuple[int, int, int, int]:
    left, top = x - x % size[0], y - y % size[1]
    return left, min(left + size[0], area[0]), top, min(top + size[1], area[1])


class _Env(crafter.Env):  # type: ignore[misc]
    def _obs(self) -> None:
        """Draw no picture. That is slow, and at night it uses up the game's random numbers."""

    def _balance_object(self, chunk: Any, objs: Any, cls: Any, material: str, *rest: Any) -> None:
        """Sort the creatures first. The game despawns from a set, whose order varies by process."""
        creatures = [each for each in objs if isinstance(each, cls)]
        space = np.count_nonzero(self._world.mask(*chunk, material))
        least, most = rest[-1](len(creatures), space)
        if not int(least) <= len(creatures) <= int(most):  # else the game would do nothing
            creatures.sort(key=lambda each: each.pos.tolist())
            super()._balance_object(chunk, creatures, cls, material, *rest)


@lru_cache(maxsize=32)  # the map does not depend on the agent, so worlds share it too
def _at_start(seed: int) -> _Env:
    with (
        patch.object(crafter.engine, "Textures", lambda _: None),
        patch.object(crafter.engine, "World", _World),
        patch.object(crafter.worldgen, "opensimplex", noise),
    ):
        env = _Env(seed=seed)
        env.reset()
    env._sem_view = tuple  # spares each step a copy of the whole map, which nobody may see
    env._view = env._view.tolist()  # its `max` is taken for every creature at every step
    env._player.distance = partial(_distance, env._player)
    return env


def _distance(player: Any, target: Any) -> int:
    """The game's own distance, without NumPy. It is called for every creature at every step."""
    x, y = player.pos.tolist()
    to_x, to_y = getattr(target, "pos", target).tolist()
    return abs(to_x - x) + abs(to_y - y)  # type: ignore[no-any-return]


def _copied(thing: T) -> T:
    """As `deepcopy`, and several times faster."""
    copy: T = pickle.loads(pickle.dumps(thing))
    return copy


class Game:
    """One episode. `seen` is the latest observation."""

    def __init__(self, seed: int) -> None:
        self._env = _copied(_at_start(seed))
        self._origin = self._env._player.pos.tolist()
        self.seen = self._observe("", ())

    @property
    def is_over(self) -> bool:
        return bool(self._env._player.health <= 0)

    def copy(self) -> "Game":
        return _copied(self)

    def act(self, action: str) -> None:
        before, known = self.seen, set(self._env._unlocked)
        self._env.step(self._env.action_names.index(action))
        after = self._observe(action, tuple(sorted(self._env._unlocked - known)))
        self.seen = replace(after, failed=True) if _has_failed(before, after) else after

    def _observe(self, action: str, unlocked: tuple[str, ...]) -> Observation:
        player, world = self._env._player, self._env._world
        x, y = player.pos.tolist()
        view = [_MATERIALS[material] for material in _window(world._mat_map, x, y).tolist()]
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
