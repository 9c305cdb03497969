import numpy as np
import pytest

from overwinter.worlds.regime.episodes import Episodes


@pytest.fixture
def remembered():
    """Builds a memory from (bank, kind, action, success) rows. Kinds lie far apart."""

    def build(rows):
        memory = Episodes(budget=len(rows), steps=len(rows), dimensions=4)
        for step, (bank, kind, action, success) in enumerate(rows):
            memory._add(step, np.eye(4)[kind], action, success, float(success))
            memory.assign(-1, bank)
        return memory

    return build
