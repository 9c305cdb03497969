"""The noise behind the game's maps: opensimplex's own code, run on plain Python numbers.

That gives the same values several times faster than on NumPy scalars. It also bypasses numba, so
that installing it can change no map.
"""

from types import FunctionType
from typing import Any

from opensimplex import internals


def _uncompiled(function: Any, **names: Any) -> FunctionType:
    return FunctionType(getattr(function, "py_func", function).__code__, vars(internals) | names)


_extrapolate = _uncompiled(internals._extrapolate3, GRADIENTS3=internals.GRADIENTS3.tolist())
_noise = _uncompiled(internals._noise3, _extrapolate3=_extrapolate)


class OpenSimplex:
    def __init__(self, seed: int) -> None:
        self._tables = [table.tolist() for table in internals._init(seed)]

    def noise3(self, x: float, y: float, z: float) -> float:
        value: float = _noise(x, y, z, *self._tables)
        return value
