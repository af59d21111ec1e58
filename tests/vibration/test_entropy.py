import antropy
import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose
from scipy.stats import entropy as shannon

from skpointmachine import MultiscalePermutationEntropy

rng = np.random.default_rng(0)


@pytest.mark.parametrize(("order", "delay"), [(2, 1), (3, 2), (4, 1), (5, 1), (6, 3)])
@pytest.mark.parametrize(
    "signal",
    [
        rng.normal(size=3001),
        rng.integers(0, 3, 3001),
        rng.integers(32_760, 32_767, 3001).astype(np.int16),
        rng.normal(size=3001).round(1),
    ],
    ids=["smooth", "ties", "sensor-counts", "decimals"],
)
def test_agrees_with_antropy(signal, order, delay):
    coarse = [signal[: len(signal) // s * s].reshape(-1, s).mean(axis=1) for s in range(1, 21)]
    expected = [antropy.perm_entropy(series, order, delay, normalize=True) for series in coarse]
    actual = MultiscalePermutationEntropy(order, delay=delay).fit_transform([signal])
    assert_allclose(actual[0], expected, atol=1e-12)


def test_bits_on_paper_and_channel_major_order():
    signal = [[4, 7, 9, 10, 6, 11, 3], [5] * 7]  # four rises and two falls; then a flat channel
    entropy = MultiscalePermutationEntropy(2, n_scales=2, normalize=False)
    assert_allclose(entropy.fit_transform([signal]), [[np.log2(3) - 2 / 3, 1, 0, 0]])


def test_a_short_signal_is_told_how_long_to_be():
    with pytest.raises(ValueError, match="row 1 has 79 samples, but must have at least 80"):
        MultiscalePermutationEntropy().fit([np.ones(80), np.ones(79)])


@pytest.mark.parametrize(
    "signal",
    [
        1e9 + rng.normal(size=3001),
        np.r_[rng.normal(size=3000), 1e12],
        1e-300 * rng.normal(size=3001),
        1e99 * rng.normal(size=3001),
        np.r_[1e90, 1e-250 * rng.normal(size=3000)],
        np.sin(np.arange(3001) / 1e4),
        np.tile(rng.normal(size=6), 500) + 1e-9 * rng.normal(size=3000),
    ],
    ids=["offset", "spike", "tiny", "huge", "underflow", "slow", "nearly-periodic"],
)
def test_differences_far_below_the_peak_still_decide_the_pattern(signal):
    expected = []
    for scale in range(1, 21):
        means = signal[: len(signal) // scale * scale].reshape(-1, scale).mean(axis=1)
        patterns = sliding_window_view(means, 4).argsort(axis=1, kind="stable")
        expected.append(shannon(np.unique(patterns, axis=0, return_counts=True)[1], base=2))
    actual = MultiscalePermutationEntropy(normalize=False).transform([signal])
    assert_allclose(actual[0], expected, atol=1e-12)
