"""Array types that the simulations share, and a few helpers for them."""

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


def on_grid(unit_vectors: Floats, bits: int = 26) -> Floats:
    """Round to multiples of 2**-bits, so that cosines are exact in whatever order they are summed.

    That order depends on the processor, and on a vector's row in a matrix. Unrounded, two notes
    with the same text would not quite tie, and the processor would decide which is nearer. Sums are
    exact up to 26 bits in double precision, and up to 11 in single.
    """
    large = 1.5 * 2.0 ** (52 - bits)  # adding it pushes all finer bits out of a double
    rounded: Floats = np.add(unit_vectors, large, dtype=float) - large
    return rounded


def frozen(array: _Array) -> _Array:
    """Make an array read-only, so that one policy cannot change what the next cell sees."""
    array.setflags(False)  # type: ignore[call-arg]  # `write`, which is slower by keyword
    return array
