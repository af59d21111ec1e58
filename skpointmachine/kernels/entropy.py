"""Multiscale permutation entropy."""

import math

import numpy as np

from skpointmachine.kernels.jit import exact_kernel

LANES = np.uint64(8)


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
    means = np.empty(length)
    codes = np.empty(length, np.int32)
    counts = np.empty(place_values[0] * order, np.int64)
    for row in range(n_series):
        for scale in range(1, n_scales + 1):
            coarse = series[row]
            if scale > 1:
                coarse = means[: length // scale]
                _coarse_grain(series[row], scale, coarse)
            patterns = codes[: len(coarse) - (order - 1) * delay]
            _encode_patterns(coarse, place_values, delay, patterns)
            entropies[row, scale - 1] = _shannon_entropy(patterns, counts)
    return entropies


@exact_kernel
def _coarse_grain(series: np.ndarray, scale: int, means: np.ndarray) -> None:
    # Round-off decides ties between the means of quantised samples. So each block is summed on its
    # own, in the order of ndarray.mean: eight lanes, then the rest.
    n_rounds = np.uint64(scale) // LANES
    for block in range(len(means)):
        first = np.uint64(block * scale)
        total = 0.0
        if n_rounds:
            total = _sum_lanes(series, first, n_rounds)
        for t in range(first + LANES * n_rounds, first + np.uint64(scale)):
            total += series[t]
        means[block] = total / scale


@exact_kernel
def _sum_lanes(series: np.ndarray, first: np.uint64, n_rounds: np.uint64) -> float:
    a = b = c = d = e = f = g = h = 0.0
    for turn in range(n_rounds):
        x = series[first + LANES * turn :]
        a, b, c, d = a + x[0], b + x[1], c + x[2], d + x[3]
        e, f, g, h = e + x[4], f + x[5], g + x[6], h + x[7]
    return ((a + b) + (c + d)) + ((e + f) + (g + h))


@exact_kernel
def _encode_patterns(
    series: np.ndarray, place_values: np.ndarray, delay: int, codes: np.ndarray
) -> None:
    """Write each window's Lehmer code. The strict comparison ranks ties by position."""
    codes[:] = 0
    for i in range(len(place_values) - 1):
        earlier, value = series[i * delay :], place_values[i]
        for j in range(i + 1, len(place_values)):
            later = series[j * delay :]
            for t in range(len(codes)):
                codes[t] += value * (later[t] < earlier[t])


@exact_kernel
def _shannon_entropy(codes: np.ndarray, counts: np.ndarray) -> float:
    counts[:] = 0
    for t in range(len(codes)):
        counts[np.uint32(codes[t])] += 1
    entropy = 0.0
    for count in counts:
        if count:
            entropy -= count / len(codes) * math.log2(count / len(codes))
    return entropy
