import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.signal import resample_poly

from skpointmachine import mismatch
from skpointmachine.datasets import make_current_curves, make_vibration_signals
from skpointmachine.mismatch import BatchMismatchWarning, find_mismatch, profile_signals

RNG = np.random.default_rng(0)


@pytest.fixture(scope="module")
def throws():
    """Three phases and a power channel."""
    X, _ = make_current_curves(160, 0, n_channels=3, random_state=0)
    X = [x[:, ~np.isnan(x[0])] for x in X]
    X = [np.vstack([x, 0.6 * x.sum(axis=0)]) for x in X]
    return profile_signals(X[:130]), X[130:]


@pytest.fixture(scope="module")
def strokes():
    X, _ = make_vibration_signals(10, n_samples=4096, random_state=0)
    return profile_signals(X[:60]), list(X[60:, None])


def found(known, change):
    profile, batch = known
    result = find_mismatch(profile, [change(x) for x in batch])
    return result and (result.cause, result.order or result.factor)


@pytest.mark.parametrize("factor", [1000, 100, 0.01, 0.001])
def test_a_unit_is_named(throws, strokes, factor):
    for known in (throws, strokes):
        assert found(known, lambda x: factor * x) == ("unit", pytest.approx(factor))


def test_a_rate_is_named(throws, strokes):
    assert found(throws, lambda x: x.repeat(2, axis=1)) == ("sampling rate", 2)
    assert found(throws, lambda x: x[:, ::2]) == ("sampling rate", 0.5)
    assert found(strokes, lambda x: resample_poly(x, 1, 2, axis=1)) == ("sampling rate", 0.5)


def test_the_order_that_is_named_mends_the_batch(throws):
    cause, order = found(throws, lambda x: x[[3, 0, 1, 2]])
    assert (cause, order[3]) == ("channel order", 0)
    assert found(throws, lambda x: x[[3, 0, 1, 2]][list(order)]) is None


FAULTS = {
    "none": lambda x: x,
    "dead": lambda x: 0 * x,
    "noise": lambda x: np.abs(RNG.normal(0, 0.01, x.shape)),
    "friction": lambda x: 1.5 * x,
    "lost phase": lambda x: x * [[0], [1.5], [1.5], [1]],
    "jam": lambda x: np.hstack([x[:, :70], np.repeat(1.35 * x[:, 70:71], 230, axis=1)]),
    "slow": lambda x: np.hstack([x[:, :25], x[:, 25:-25].repeat(3, axis=1), x[:, -25:]]),
    "cut": lambda x: x[:, :50],
    "blip": lambda x: x * (np.arange(x.shape[1]) == 30),
    "idle": lambda x: np.pad(x, ((0, 0), (150, 150))),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_machine_is_no_mistake(throws, fault):
    assert found(throws, FAULTS[fault]) is None


@pytest.mark.parametrize("fault", ["none", "cut", "slow"])
def test_nor_is_any_one_machine_with_an_inrush_of_its_own(throws, fault):
    profile, batch = throws
    for x in batch:
        again = [FAULTS[fault](x * RNG.normal(1, 0.003, x.shape)) for _ in range(6)]
        assert find_mismatch(profile, again) is None


def test_a_broken_sensor_or_a_longer_recording_is_no_mistake(strokes):
    for change in (FAULTS["noise"], FAULTS["dead"], lambda x: 20 * np.sign(x), lambda x: 3 * x):
        assert found(strokes, change) is None
    assert found(strokes, lambda x: np.tile(x, 2)) is None


def test_a_few_signals_are_not_even_looked_at(throws, monkeypatch):
    monkeypatch.delattr(mismatch, "check_signals")
    assert find_mismatch(throws[0], [1000 * throws[1][0]]) is None


def test_the_profile_is_bounded_and_ignores_row_order(curves):
    first, second = profile_signals(curves[0]), profile_signals(curves[0][::-1])
    assert len(first["shape"]) == mismatch.MAX_TRAINING
    for name in first:
        assert_array_equal(first[name], second[name])


def test_python_warns_with_the_cause_as_data(throws):
    with pytest.warns(BatchMismatchWarning, match="Multiply them by 0.001") as caught:
        mismatch.warn_if_mismatched(throws[0], [1000 * x for x in throws[1]])
    assert pickle.loads(pickle.dumps(caught[0].message)).factor == 1000


@pytest.mark.parametrize("factor", [9.80665, 1 / 9.80665])
def test_about_ten_times_is_gravity_for_vibration_only(throws, strokes, factor):
    assert found(throws, lambda x: factor * x) == ("unit", pytest.approx(10 if factor > 1 else 0.1))
    assert found(strokes, lambda x: factor * x) == ("unit", pytest.approx(factor))
