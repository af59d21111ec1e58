import numpy as np
from numpy.testing import assert_allclose

from skpointmachine.kernels.intervals import average_equal_parts, row_means


def test_a_sample_on_a_border_is_shared():
    means = np.empty(2)
    average_equal_parts(np.array([3.0, 6, 12]), means)
    assert_allclose(means, [4, 10])


def test_an_interval_may_lie_inside_one_sample():
    rows = np.array([[1.0, 5], [2, 2]])
    assert_allclose(row_means(rows, np.array([0, 0.25, 0.75, 1])), [[1, 3, 5], [2, 2, 2]])
