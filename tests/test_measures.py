import numpy as np
import pandas as pd
import pytest

from overwinter.measures import mean_by


@pytest.mark.parametrize("levels", [[0, 2, 7], [-1, 3], [5, 10**12], [0.5, 1.0]], ids=str)
def test_a_curve_has_the_means_and_counts_that_pandas_gives(levels):
    rng = np.random.default_rng(0)
    x, y = rng.choice(levels, 50), rng.random(50)
    groups, curve = pd.Series(y).groupby(x), mean_by(x, y)
    assert curve.x == levels
    assert curve.y == pytest.approx(groups.mean().tolist())
    assert curve.n == groups.size().tolist()


def test_no_points_give_an_empty_curve():
    assert mean_by(np.zeros(0, int), np.zeros(0)) == ([], [], [])
