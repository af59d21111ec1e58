import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from skpointmachine.kernels.fingerprints import row_fingerprints
from skpointmachine.kernels.neighbours import city_block, nearest, squared_distances


@pytest.mark.parametrize("n_features", [1, 8, 21])
def test_distances_match_scipy(n_features):
    queries, references = np.split(np.random.default_rng(0).normal(size=(1000, n_features)), [301])
    squares = squared_distances(queries, references.T.copy())
    assert_allclose(squares, cdist(queries, references, "sqeuclidean"))


def test_a_city_block_distance_is_the_same_in_any_batch():
    table = np.random.default_rng(0).normal(size=(45, 203)).astype(np.float32)
    whole = city_block(table, table, False)
    assert_array_equal(whole, whole.T)
    assert_array_equal(city_block(table[7:8], table[2:], False), whole[7:8, 2:])


def test_nearest_come_in_order():
    assert_array_equal(nearest(np.zeros((1, 2)), np.array([[6.0, 8], [0, 0], [3, 4]]), 2), [[1, 2]])


def test_fingerprints_tell_apart_all_that_differ():
    table = np.stack(np.meshgrid(*[np.arange(-3.0, 4)] * 6), axis=-1).reshape(-1, 6)
    assert len(np.unique(row_fingerprints(table))) == len(table)
    assert len(set(row_fingerprints(np.array([[0.0, 1], [-0.0, 1]])))) == 1
