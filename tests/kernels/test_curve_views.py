import numpy as np
from numpy.testing import assert_allclose

from skpointmachine.kernels.curve_views import on_grid, part_statistics

CURVE, BOUNDS = np.array([[0.0, 6, 3]]), np.array([0, 3])


def test_a_short_curve_holds_its_last_value():
    assert_allclose(on_grid(CURVE, BOUNDS, 3, 2), [[[3, 3, 3]]])
    assert_allclose(on_grid(CURVE, BOUNDS, 4, 1), [[[0, 6, 3, 3]]])


def test_a_border_sample_is_shared():
    level, roughness, peak = part_statistics(CURVE, BOUNDS, 2)[0, 0]
    assert_allclose([level, roughness, peak], [[2, 4], [2, 4], [6, 6]])
