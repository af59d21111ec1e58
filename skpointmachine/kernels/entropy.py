"""Multiscale permutation entropy."""

import math

import numpy as np

from skpointmachine.kernels.jit import exact_kernel

TILE = 1024  # samples worked on at a time, which stay in the first-level cache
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
    order = len(place_values)
    span = (order - 1) * delay
    entropies = np.empty((len(series), n_scales))
    starts = np.zeros(n_scales + 1, np.int64)  # of each scale's means; scale 1 needs none
    for scale in range(2, n_scales + 1):
        starts[scale] = starts[scale - 1] + series.shape[1] // scale
    means = np.empty(starts[-1])
    codes, smaller = np.empty(TILE, np.int32), np.empty(TILE + span, np.int32)
    counts = np.empty((place_values[0] * order, TALLIES), np.int32)
    for row in range(len(series)):
        _coarse_grain(series[row], starts, means)
        for scale in range(1, n_scales + 1):
            coarse = series[row] if scale == 1 else means[starts[scale - 1] : starts[scale]]
            counts[:] = 0
            for first in range(0, len(coarse) - span, TILE):
                part = coarse[first : first + TILE + span]
                _encode_patterns(part, place_values, delay, codes[: len(part) - span], smaller)
                _count(codes[: len(part) - span], counts)
            entropies[row, scale - 1] = _shannon_entropy(counts, len(coarse) - span)
    return entropies


@exact_kernel
def _coarse_grain(series: np.ndarray, starts: np.ndarray, means: np.ndarray) -> None:
    """Write the block means of scale ``s`` into ``means[starts[s - 1] : starts[s]]``."""
    sums, lanes = np.empty(TILE + len(starts)), np.empty(TILE + len(starts))
    for first in range(0, len(series), TILE):
        part = series[first : first + len(sums)]
        for scale in range(1, len(starts)):
            _widen_sums(part, scale, sums, lanes)
            low, high = -(-first // scale), -(-(first + TILE) // scale)  # blocks that start here
            out = means[starts[scale - 1] : starts[scale]][low:high]
            for block in range(len(out)):
                out[block] = sums[np.uint64((low + block) * scale - first)]
            for block in range(len(out)):
                out[block] /= scale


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
def _count(codes: np.ndarray, counts: np.ndarray) -> None:
    n_rounds = len(codes) // TALLIES
    for turn in range(n_rounds):
        for tally in range(TALLIES):
            counts[np.uint32(codes[turn * TALLIES + tally]), tally] += 1
    for code in codes[n_rounds * TALLIES :]:
        counts[code, 0] += 1


@exact_kernel
def _shannon_entropy(counts: np.ndarray, total: int) -> float:
    entropy = 0.0
    for tallies in counts:
        share = tallies.sum() / total
        if share:
            entropy -= share * math.log2(share)
    return entropy
