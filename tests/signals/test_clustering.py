import numpy as np

from overwinter.arrays import unit
from overwinter.signals.clustering import OnlineClusters


def test_clusters_are_found_in_order_of_arrival_with_no_count_given():
    rng = np.random.default_rng(1000)
    groups = np.concatenate([np.arange(5), rng.integers(5, size=200)])
    vectors = unit(np.eye(32)[groups] + 0.1 * rng.normal(size=(205, 32)))
    clusters = OnlineClusters(32, threshold=0.5)
    assert [clusters.assign(vector) for vector in vectors] == groups.tolist()
