"""Names for the array types that the simulations pass around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


def unit(vectors: Floats) -> Floats:
    """Scale to length 1 along the last axis."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    scaled: Floats = vectors / lengths[..., np.newaxis]
    return scaled
