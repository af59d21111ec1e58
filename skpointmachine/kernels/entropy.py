"""Multiscale permutation entropy."""

import math

import numpy as np

from skpointmachine.kernels.jit import exact_kernel

LANES = 8
TALLIES = 4  # a smooth mode repeats its pattern, and one counter would wait on itself


def multiscale_entropy(series: np.ndarray, order: int, delay: int, n_scales: int) -> np.ndarray:
    """Return the entropy in bits of each row at scales 1 to `n_scales`.

    Parameters
    ----------
    series : ndarray of shape (n_series, T)

    Returns
    -------
    ndarray of shape (n_series, n_scales)
    """
    place_values = np.array([math.factorial(order - 1 - i) for i in range(order)], np.int32)
    return _entropies(np.ascontiguousarray(series), place_values, delay, n_scales)


@exact_kernel
def _entropies(
    series: np.ndarray, place_values: np.ndarray, delay: int, n_scales: int
) -> np.ndarray:
    n_series, length = series.shape
    order = len(place_values)
    entropies = np.empty((n_series, n_scales))
    sums, lanes, means = np.empty(length), np.empty(length), np.empty(length)
    codes, smaller = np.empty(length, np.int32), np.empty(length, np.int32)
    counts = np.empty((place_values[0] * order, TALLIES), np.int32)
    for row in range(n_series):
        for scale in range(1, n_scales + 1):
            _widen_sums(series[row], scale, sums, lanes)
            coarse = series[row]
            if scale > 1:
                coarse = means[: length // scale]
                for block in range(len(coarse)):
                    coarse[block] = sums[np.uint64(block * scale)]
                for block in range(len(coarse)):
                    coarse[block] /= scale
            patterns = codes[: len(coarse) - (order - 1) * delay]
            _encode_patterns(coarse, place_values, delay, patterns, smaller)
            entropies[row, scale - 1] = _shannon_entropy(patterns, counts)
    return entropies


@exact_kernel
def _widen_sums(series: np.ndarray, scale: int, sums: np.ndarray, lanes: np.ndarray) -> None:
    """Turn the sums of ``scale - 1`` samples from each position into the sums of `scale`.

    Round-off decides ties between the means of quantised samples, so the additions come in the
    order of ``ndarray.mean``: eight lanes, then the rest one by one.
    """
    if scale % LANES:
        _accumulate(sums, series[scale - 1 :], scale == 1)
        return
    _accumulate(lanes, series[scale - LANES :], scale == LANES)
    for t in range(len(series) - scale + 1):
        low = (lanes[t] + lanes[t + 1]) + (lanes[t + 2] + lanes[t + 3])
        high = (lanes[t + 4] + lanes[t + 5]) + (lanes[t + 6] + lanes[t + 7])
        sums[t] = low + high


@exact_kernel
def _accumulate(totals: np.ndarray, values: np.ndarray, afresh: bool) -> None:
    for t in range(len(values)):
        totals[t] = values[t] if afresh else totals[t] + values[t]


@exact_kernel
def _encode_patterns(
    series: np.ndarray, place_values: np.ndarray, delay: int, codes: np.ndarray, smaller: np.ndarray
) -> None:
    """Write each window's Lehmer code. The strict comparison ranks ties by position."""
    order = len(place_values)
    for lag in range(1, order):
        # How many of the next `lag` samples are smaller is the digit `lag` places from the end.
        later, place = series[lag * delay :], order - 1 - lag
        for t in range(len(later)):
            smaller[t] = (smaller[t] if lag > 1 else 0) + (later[t] < series[t])
        digits, value = smaller[place * delay :], place_values[place]
        for t in range(len(codes)):
            codes[t] = (codes[t] if lag > 1 else 0) + value * digits[t]


@exact_kernel
def _shannon_entropy(codes: np.ndarray, counts: np.ndarray) -> float:
    counts[:] = 0
    n_rounds = len(codes) // TALLIES
    for turn in range(n_rounds):
        for tally in range(TALLIES):
            counts[np.uint32(codes[turn * TALLIES + tally]), tally] += 1
    for code in codes[n_rounds * TALLIES :]:
        counts[code, 0] += 1
    entropy = 0.0
    for tallies in counts:
        share = tallies.sum() / len(codes)
        if share:
            entropy -= share * math.log2(share)
    return entropy
