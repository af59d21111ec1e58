import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from skpointmachine.kernels.fingerprints import row_fingerprints
from skpointmachine.kernels.neighbours import nearest, pairwise


@pytest.mark.parametrize("n_features", [1, 8, 21])
@pytest.mark.parametrize("metric", ["cityblock", "sqeuclidean"])
def test_distances_match_scipy(n_features, metric):
    queries, references = np.split(np.random.default_rng(0).normal(size=(1000, n_features)), [301])
    distances = pairwise(queries, references.T.copy(), metric == "cityblock")
    assert_allclose(distances, cdist(queries, references, metric))


def test_nearest_come_in_order():
    assert_array_equal(nearest(np.zeros((1, 2)), np.array([[6.0, 8], [0, 0], [3, 4]]), 2), [[1, 2]])


def test_fingerprints_tell_apart_all_that_differ():
    table = np.stack(np.meshgrid(*[np.arange(-3.0, 4)] * 6), axis=-1).reshape(-1, 6)
    assert len(np.unique(row_fingerprints(table))) == len(table)
    assert len(set(row_fingerprints(np.array([[0.0, 1], [-0.0, 1]])))) == 1
