from collections import Counter

import numpy as np
from numpy.testing import assert_array_equal

from skpointmachine.datasets import (
    CONDITIONS,
    FAULTS,
    make_current_curves,
    make_vibration_signals,
)


def test_current_defaults_have_the_sizes_and_lengths_of_cu3300():
    X, y, details = make_current_curves(return_details=True, random_state=0)
    assert_array_equal(np.bincount(details["shape"][y == "healthy"]), [474, 1043, 1474])
    assert ((y != "healthy").sum(), set(y)) == (309, {"healthy", *FAULTS})
    lengths = np.isfinite(X).sum(axis=1)
    assert 92 <= lengths.min() < 110
    assert 280 < lengths.max() <= 300


def test_vibration_defaults_have_the_papers_class_sizes():
    counts = Counter(make_vibration_signals(n_samples=64)[1])
    assert [counts[name] for name in CONDITIONS] == [60, 57, 60, 39, 40, 60, 60, 60]


def test_neighbouring_loads_overlap_in_level():
    X, y = make_vibration_signals(30, n_samples=4096, random_state=0)
    light, nominal = (np.abs(X[y == name]).mean(axis=1) for name in CONDITIONS[:2])
    assert light.mean() < nominal.mean()
    assert light.max() > nominal.min()


def test_seeds_reproduce_and_directions_differ():
    assert_array_equal(*(make_current_curves(5, 5, n_channels=3, random_state=1)[0] for _ in "ab"))
    one, again, back = (
        make_vibration_signals(1, n_samples=256, direction=direction, random_state=1)[0]
        for direction in ("reverse-normal", "reverse-normal", "normal-reverse")
    )
    assert_array_equal(one, again)
    assert not np.allclose(one, back)
