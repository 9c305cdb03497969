"""Independent random generators from one seed."""

import zlib

import numpy as np


def generator(seed: int, purpose: str) -> np.random.Generator:
    """One generator per purpose, so that drawing more for one never shifts another's numbers."""
    return np.random.default_rng([seed, zlib.crc32(purpose.encode())])
