"""The game's own engine, made to replay from a seed, and faster where that changes no result.

Most of the gain is from plain numbers, which are several times faster than NumPy's.
"""

import random
from functools import partial
from types import FunctionType
from typing import Any, Self
from unittest.mock import patch

import crafter
import numpy as np
from opensimplex import internals


def new_env(seed: int) -> Any:
    """A `crafter.Env` at the start of an episode."""
    with (
        patch.object(crafter.engine, "Textures", lambda _: None),
        patch.object(crafter.engine, "World", _World),
        patch.object(crafter.worldgen.opensimplex, "OpenSimplex", _OpenSimplex),
    ):
        env = _Env(seed=seed)
        env.reset()
    env._sem_view = tuple  # spares each step a copy of the whole map, which nobody may see
    env._view = [max(env._view.tolist())]  # a step reads only its `max`, once for every creature
    env._player.distance = partial(_distance, env._player)
    return env


class _FastRandom(random.Random):
    """Gives the same draws as NumPy's `RandomState`, which is the same Mersenne Twister."""

    uniform = random.Random.random  # type: ignore[assignment]  # the game gives it no bounds

    @classmethod
    def continuing(cls, numpy_rng: np.random.RandomState) -> Self:
        rng, state = cls(), numpy_rng.get_state(legacy=False)["state"]
        rng.setstate((cls.VERSION, (*state["key"].tolist(), state["pos"]), None))
        return rng

    def randint(self, low: int, high: int) -> int:
        """Below `high`. NumPy masks a 32-bit draw, and draws again if that is too large."""
        most = high - low - 1
        mask = (1 << most.bit_length()) - 1
        while most and (draw := self.getrandbits(32) & mask) > most:
            pass
        return low + draw if most else low


class _CountedMask(np.ndarray[Any, Any]):
    """A mask of the map that is counted only once."""

    count: int

    def sum(self) -> int:  # type: ignore[override]
        return self.count


class _World(crafter.engine.World):  # type: ignore[misc]
    def reset(self, seed: int | None = None) -> None:
        super().reset(seed)
        self.random: Any = _FastRandom.continuing(self.random)
        self._masks: dict[tuple[int, ...], dict[str, _CountedMask]] = {}  # by chunk and material

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_masks": {}}

    def __getitem__(self, pos: Any) -> tuple[Any, Any]:
        x, y = pos.tolist() if type(pos) is np.ndarray else pos
        if not (0 <= x < self.area[0] and 0 <= y < self.area[1]):
            return None, None
        return self._mat_names[self._mat_map.item(x, y)], self._objects[self._obj_map.item(x, y)]

    def __setitem__(self, pos: Any, material: str) -> None:
        super().__setitem__(pos, material)
        if self._masks:
            self._masks.pop(self.chunk_key(pos), None)

    def mask(self, left: int, right: int, top: int, bottom: int, material: str) -> _CountedMask:
        known = self._masks.setdefault((left, right, top, bottom), {})
        if material not in known:
            known[material] = super().mask(left, right, top, bottom, material).view(_CountedMask)
            known[material].count = int(np.count_nonzero(known[material]))
        return known[material]


class _Env(crafter.Env):  # type: ignore[misc]
    def _obs(self) -> None:
        """Draw no picture. That is slow, and at night it uses up the game's random numbers."""

    def _balance_chunk(self, chunk: Any, objs: Any) -> None:
        """Sort the creatures first. The game despawns from a set, whose order varies by process."""
        super()._balance_chunk(chunk, sorted(objs, key=lambda each: each.pos.tolist()))


def _distance(player: Any, target: Any) -> int:
    """The game's own distance, without NumPy. It is called for every creature at every step."""
    x, y = player.pos.tolist()
    to_x, to_y = getattr(target, "pos", target).tolist()
    return abs(to_x - x) + abs(to_y - y)  # type: ignore[no-any-return]


def _uncompiled(function: Any, **names: Any) -> FunctionType:
    return FunctionType(getattr(function, "py_func", function).__code__, vars(internals) | names)


_extrapolate = _uncompiled(internals._extrapolate3, GRADIENTS3=internals.GRADIENTS3.tolist())
_noise = _uncompiled(internals._noise3, _extrapolate3=_extrapolate)


class _OpenSimplex:
    """The noise behind the game's maps: opensimplex's own code, run on plain Python numbers.

    That gives the same values several times faster than on NumPy scalars. It also bypasses numba,
    so that installing it can change no map.
    """

    def __init__(self, seed: int) -> None:
        self._tables = [table.tolist() for table in internals._init(seed)]

    def noise3(self, x: float, y: float, z: float) -> float:
        value: float = _noise(x, y, z, *self._tables)
        return value
