import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.power import TTestPower

from overwinter.analysis.power import seeds_needed
from overwinter.analysis.statistics import weigh
from overwinter.study.gates import Gate


def need(means, sd=1.0, alpha=0.05, outcome="INCONCLUSIVE", **gate):
    """From a pilot of 10 seeds with these means and this deviation."""
    reach = stats.t.ppf(0.975, 9) * sd / math.sqrt(10)
    means = np.array(means, dtype=float)
    rows = pd.DataFrame(
        {"n": 10, "difference": means, "ci_high": means + reach, "outcome": outcome}
    )
    return seeds_needed(Gate(metric="m", **gate), rows, alpha, power=0.8)


@pytest.mark.parametrize(("effect", "alpha"), [(0.2, 0.05), (0.5, 0.05), (1.0, 0.001), (4, 0.001)])
def test_one_sided_gates_need_what_statsmodels_says(effect, alpha):
    theirs = next(
        n
        for n in range(2, 999)
        if TTestPower().power(effect, n, alpha, alternative="larger") >= 0.8
    )
    assert need([1 + effect], alpha=alpha, test="greater", margin=1).seeds == theirs
    assert need([-effect], alpha=alpha, test="less").seeds == theirs


def test_an_equivalence_gate_passes_as_often_as_promised():
    seeds = need([0.1], test="equivalent", margin=0.6).seeds
    samples = np.random.default_rng(1000).normal(0.1, size=(2000, seeds))
    passed = [weigh(d, "equivalent", 0.6, "t", 0).p <= 0.05 for d in samples]
    assert np.mean(passed) == pytest.approx(0.81, abs=0.03)


def test_a_gate_with_more_comparisons_needs_more_seeds():
    assert need([0.5] * 6, test="greater").seeds > need([0.5], test="greater").seeds


def test_a_threshold_needs_only_the_mean_to_land_inside():
    assert need([0.1], test="threshold", at_least=0).seeds == math.ceil((0.8416 / 0.1) ** 2)


def test_sign_flips_need_enough_patterns_however_large_the_effect():
    assert need([99], alpha=0.01, test="greater", method="permutation").seeds == 7


def test_a_constant_difference_needs_two_seeds():
    assert need([0], sd=0, outcome="PASS", test="equivalent", margin=0.05).seeds == 2


@pytest.mark.parametrize(
    ("mean", "reason"), [(-0.1, "outside"), (math.nan, "undefined"), (1e-4, "more than 2,000")]
)
def test_where_no_number_of_seeds_will_do_it_says_why(mean, reason):
    seeds, why = need([mean], test="greater")
    assert seeds is None
    assert reason in why
