import numpy as np
import pytest
from scipy import stats

from overwinter.signals.gaussians import Full, Independent, Moments, Prior

PRIOR = Prior(mean=np.array([0.5, -1, 0]), kappa=0.3, alpha=1.5, beta=np.array([1, 2, 0.5]))
SIGNALS = np.random.default_rng(0).normal(size=(9, 3)) @ np.triu(np.ones((3, 3)))


def moments(signals):
    seen = Moments(3)
    for signal in signals:
        seen.add(signal)
    return seen


def densities(model, prior=PRIOR):
    rows = model(1, 3, prior)
    return [rows.observe(signal)[0] for signal in SIGNALS]


def textbook_posterior():
    """After all signals but the last: kappa, the mean, and the scatter matrix."""
    n, centre = 8, SIGNALS[:8].mean(axis=0)
    kappa, gap = PRIOR.kappa + n, centre - PRIOR.mean
    scatter = np.diag(2 * PRIOR.beta) + n * np.cov(SIGNALS[:8].T, bias=True)
    scatter += np.outer(gap, gap) * PRIOR.kappa * n / kappa
    return kappa, (PRIOR.kappa * PRIOR.mean + n * centre) / kappa, scatter


def test_independent_dimensions_predict_as_scipys_student_t():
    kappa, mean, scatter = textbook_posterior()
    df = 2 * PRIOR.alpha + 8
    scale = np.sqrt(np.diag(scatter) * (kappa + 1) / (kappa * df))
    expected = stats.t.logpdf(SIGNALS[8], df, mean, scale).sum()
    assert densities(Independent)[8] == pytest.approx(expected)


def test_full_covariance_predicts_as_scipys_multivariate_t():
    kappa, mean, scatter = textbook_posterior()
    df = 2 * PRIOR.alpha + 8
    expected = stats.multivariate_t(mean, scatter * (kappa + 1) / (kappa * df), df=df)
    assert densities(Full)[8] == pytest.approx(expected.logpdf(SIGNALS[8]))


@pytest.mark.parametrize("prior", [PRIOR, Prior(floor=0.2)])
def test_the_evidence_of_a_batch_is_the_product_of_its_predictions(prior):
    assert prior.log_evidence(moments(SIGNALS)) == pytest.approx(sum(densities(Independent, prior)))


def test_a_long_run_predicts_as_scipys_student_t():
    """The terms of short runs are looked up, and those of long ones are computed."""
    *earlier, last = np.random.default_rng(0).normal(size=(2100, 3))
    rows, later = Independent(1, 3, PRIOR), PRIOR.after(moments(earlier))
    for signal in earlier:
        rows.observe(signal)
    scale = np.sqrt(later.beta * (later.kappa + 1) / (later.alpha * later.kappa))
    expected = stats.t.logpdf(last, 2 * later.alpha, later.mean, scale).sum()
    assert rows.observe(last)[0] == pytest.approx(expected)


def test_joined_moments_are_those_of_all_the_signals():
    joined = moments(SIGNALS[:2])
    joined.absorb(moments(SIGNALS[2:]))
    assert joined.mean == pytest.approx(SIGNALS.mean(axis=0))
    assert joined.squares / joined.count == pytest.approx(SIGNALS.var(axis=0))
