import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from skpointmachine.kernels import conformal


def test_p_values_on_paper():
    assert_array_equal(
        conformal.p_values(np.array([1, 2, 3]), np.array([0, 2, 9])), [0.25, 0.75, 1]
    )


@given(st.integers(99, 400), st.sampled_from([0.01, 0.05, 0.1]))
def test_the_threshold_flags_exactly_the_small_p_values(n, rate):
    calibration, scores = np.arange(n), np.arange(-1, n, 0.5)
    flagged = scores < conformal.threshold(calibration, rate)
    assert_array_equal(flagged, conformal.p_values(calibration, scores) <= rate)


@pytest.mark.parametrize(("n_faults", "n_dropped"), [(0, 0), (5, 5), (100, 100), (150, 105)])
def test_faults_are_dropped_up_to_the_share(n_faults, n_dropped):
    scores = np.r_[np.random.default_rng(0).normal(size=900), np.full(n_faults, -50)]
    assert len(conformal.find_faults(scores, 0.1, 0.001)) == n_dropped


@pytest.mark.parametrize(("n_far", "depth", "found"), [(80, 12, 80), (250, 12, 0), (250, 40, 250)])
def test_more_than_a_tenth_must_lie_farther_out(n_far, depth, found):
    healthy = np.log(np.linspace(0.002, 1, 1000 - n_far))  # an exponential tail, down to -6
    scores = np.r_[np.full(n_far, -depth), healthy]
    assert len(conformal.find_faults(scores, 0.3, 0.001)) == found
