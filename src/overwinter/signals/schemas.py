"""Turn a tool's schema into numbers that a detector can watch."""

import hashlib

import numpy as np

from overwinter.arrays import Floats, unit
from overwinter.files import canonical

SCHEMA_DIMENSIONS = 4


def schema_fingerprint(schema: object) -> Floats:
    """Hash a schema to a unit vector. The order of its keys does not matter."""
    hashed = hashlib.sha256(canonical(schema).encode()).digest()
    return unit(np.frombuffer(hashed, "<i2", SCHEMA_DIMENSIONS) + 0.5)
