"""Turn a tool's schema into numbers that a detector can watch."""

import hashlib

import numpy as np

from overwinter.arrays import Floats, unit
from overwinter.files import canonical

SCHEMA_DIMENSIONS = 4


def schema_fingerprint(schema: object) -> Floats:
    """A direction that depends on all of the schema but the order of its keys."""
    hashed = hashlib.sha256(canonical(schema).encode()).digest()
    return unit(np.frombuffer(hashed, "<i2", SCHEMA_DIMENSIONS) + 0.5)
