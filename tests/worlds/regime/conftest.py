import numpy as np
import pytest

from overwinter.worlds.regime.episodes import EpisodeTable


@pytest.fixture
def remembered():
    """Builds a table of episodes from (bank, kind, action, success) rows. Kinds lie far apart."""

    def build(rows):
        table = EpisodeTable(budget=len(rows), steps=len(rows), dimensions=4)
        for step, (bank, kind, action, success) in enumerate(rows):
            table.add(step, np.eye(4)[kind], action, success, float(success))
            table.episodes.assign(-1, bank)
        return table

    return build
