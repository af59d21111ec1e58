import numpy as np
from numpy.testing import assert_allclose

from skpointmachine.kernels.curve_views import (
    band_magnitudes,
    lag_changes,
    nested_quantiles,
    on_grid,
    part_statistics,
)

CURVE, BOUNDS = np.array([[0.0, 6, 3]]), np.array([0, 3])


def test_a_short_curve_holds_its_last_value():
    assert_allclose(on_grid(CURVE, BOUNDS, 3, 2), [[[3, 3, 3]]])
    assert_allclose(on_grid(CURVE, BOUNDS, 4, 1), [[[0, 6, 3, 3]]])


def test_a_border_sample_is_shared():
    level, roughness, peak = part_statistics(CURVE, BOUNDS, 2)[0, 0]
    assert_allclose([level, roughness, peak], [[2, 4], [2, 4], [6, 6]])


def test_nested_quantiles_are_extremes_and_means_at_full_softness():
    curve, quantiles = np.random.default_rng(0).normal(size=(1, 37)), np.array([0, 0.5, 1])
    borders = [(0, 37), (0, 18), (18, 37), (0, 9), (9, 18), (18, 27), (27, 37)]
    expected = [[f(curve[0, start:stop]) for f in (min, np.mean, max)] for start, stop in borders]
    np.testing.assert_allclose(
        nested_quantiles(curve, np.array([0, 37]), 3, quantiles, 0.5)[0, 0], expected
    )


def test_the_fastest_ripple_lies_in_the_first_band_and_in_its_own_part():
    curve = np.r_[np.zeros(40), np.tile([1.0, -1], 20), np.zeros(40)][None] + 7
    bands = band_magnitudes(curve, np.array([0, 120]), 3, 3)[0, 0]
    np.testing.assert_allclose(bands, [[0, 1, 0], [0, 0, 0], [0, 0, 0]], atol=0.03)


def test_lag_changes_on_paper():
    changes = lag_changes(np.array([[0.0, 1, 2, 3]]), np.array([0, 4]), np.array([1, 2]))
    np.testing.assert_allclose(changes[0, 0], [[3 / 4, 2 / 4], [5 / 4, 6 / 4]])
