import numpy as np
import pandas as pd
import pytest
from scipy import stats

from overwinter.analysis.statistics import evidence_for, tolerance
from overwinter.analysis.summary import pseudo_values, with_pooled
from overwinter.worlds.description import Pooled

SAMPLE = np.array([[1.0], [2], [4], [9], [14]])


def test_the_pseudo_values_of_a_mean_are_the_values():
    assert pseudo_values(SAMPLE, np.mean) == pytest.approx(SAMPLE[:, 0])


def test_their_mean_is_the_statistic_and_their_error_is_the_jackknifes():
    values = pseudo_values(SAMPLE, np.max)
    assert values.mean() == pytest.approx(14)
    # Leaving one out gives 14, 14, 14, 14 and 9, so the variance is 4/5 * (4 * 1 + 16).
    assert stats.sem(values) == pytest.approx(4)


@pytest.mark.parametrize("values", [[3, 3, 3], [3, 4], [3, 3, 4, 4]])
def test_seeds_that_tie_still_tie_as_pseudo_values(values):
    d = pseudo_values(np.array(values)[:, None], lambda x: np.exp(np.log(x).mean()))
    assert evidence_for(d, "greater", 0, "t", tolerance(d)).p == 0.5 ** len(values)


def test_one_seed_gives_the_statistic():
    assert pseudo_values(SAMPLE[3:4], np.max).tolist() == [9]


def test_each_grid_point_is_pooled_apart_and_keeps_its_rows():
    runs = pd.DataFrame(
        {"policy": list("abab"), "x": [1, 10, 3, 30], "y": [0, 0, 2, np.nan]}, index=[7, 5, 3, 1]
    )
    metrics = {
        "of_x": Pooled(("x",), np.mean),
        "of_both": Pooled(("x", "y"), np.mean),
    }
    pooled = with_pooled(runs, ["policy"], metrics)
    assert pooled["of_x"].tolist() == [1, 10, 3, 30]
    assert pooled["of_both"].tolist() == pytest.approx([0.5, np.nan, 2.5, np.nan], nan_ok=True)
    assert list(runs) == ["policy", "x", "y"]
