"""Array types that the simulations share, and two helpers for them."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
_Array = TypeVar("_Array", bound=NDArray[Any])


def unit(vectors: Floats) -> Floats:
    """Scale to length 1 along the last axis."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    scaled: Floats = vectors / lengths[..., np.newaxis]
    return scaled


def frozen(array: _Array) -> _Array:
    """Make an array read-only, so that one policy cannot change what the next cell sees."""
    array.setflags(False)  # type: ignore[call-arg]  # `write`, which is slower by keyword
    return array
