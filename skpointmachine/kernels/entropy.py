"""Multiscale permutation entropy.

Only the order of the block means matters, so differences of one running sum of rounded samples
stand in for them. Where two are so close that the rounding could decide, as among samples
with few decimals, the means are worked out as ``ndarray.mean`` does.
"""

import math

import numpy as np

from skpointmachine.kernels.jit import exact_kernel

TILE = 512  # patterns worked on at a time, which stay in the first-level cache
LANES = 8  # of NumPy's summation
TALLIES = 4  # a smooth mode repeats its pattern, and one counter would wait on itself
LARGEST_SUM = 2**29  # of a block of rounded samples, so that the gap between two fits 32 bits
SMALLEST_PEAK = 1e-290  # its inverse must stay finite


def multiscale_entropy(series: np.ndarray, order: int, delay: int, n_scales: int) -> np.ndarray:
    """Return the entropy in bits of each row at scales 1 to `n_scales`.

    Parameters
    ----------
    series : ndarray of shape (n_series, T)

    Returns
    -------
    ndarray of shape (n_series, n_scales)
    """
    peaks = np.maximum(series.max(axis=1), -series.min(axis=1)).clip(SMALLEST_PEAK)
    factors = 2 ** np.floor(np.log2(LARGEST_SUM / n_scales / peaks))  # leave counts unrounded
    lags = tuple(range(0, order * delay, delay))  # its length is compiled in, so loops unroll
    return _entropies(np.ascontiguousarray(series), factors, lags, math.factorial(order), n_scales)


@exact_kernel
def _entropies(
    series: np.ndarray, factors: np.ndarray, lags: tuple[int, ...], n_patterns: int, n_scales: int
) -> np.ndarray:
    span = lags[-1]
    entropies = np.empty((len(series), n_scales))
    running = np.empty(series.shape[1] + 1, np.int32)
    sums, means = np.empty(TILE + span, np.int32), np.empty(TILE + span)
    codes, counts = np.empty(TILE, np.int32), np.empty((n_patterns, TALLIES), np.int32)
    for row in range(len(series)):
        is_exact = _run_up(series[row], factors[row], running)
        for scale in range(1, n_scales + 1):
            total, counts[:] = series.shape[1] // scale - span, 0
            for first in range(0, total, TILE):
                n, start = min(TILE, total - first), first * scale
                _block_sums(running[start:], scale, sums[: n + span])
                # Each of the two blocks' samples is off by at most a half.
                if is_exact or _smallest_gap(sums[: n + span], lags) > scale + 1:
                    _encode(sums, lags, codes[:n])
                else:
                    _block_means(series[row, start:], scale, means[: n + span])
                    _encode(means, lags, codes[:n])
                _count(codes[:n], counts)
            entropies[row, scale - 1] = _shannon_entropy(counts, total)
    return entropies


@exact_kernel
def _run_up(samples: np.ndarray, factor: float, running: np.ndarray) -> bool:
    """Write the sum of the rounded samples before each position; tell if rounding changed none.

    The sums may overflow, which cancels in their differences.
    """
    total = running[0] = n_changed = 0
    for t in range(len(samples)):
        rounded = np.rint(samples[t] * factor)
        running[t + 1] = np.int32(rounded)
        n_changed += rounded * (1 / factor) != samples[t]
    for t in range(len(running)):
        total += running[t]
        running[t] = total
    return n_changed == 0


@exact_kernel
def _block_sums(running: np.ndarray, scale: int, sums: np.ndarray) -> None:
    before = running[0]
    for block in range(len(sums)):
        after = running[np.uint64((block + 1) * scale)]
        sums[block], before = after - before, after


@exact_kernel
def _smallest_gap(sums: np.ndarray, lags: tuple[int, ...]) -> int:
    smallest = np.int32(LARGEST_SUM)
    for lag in lags[1:]:
        later = sums[lag:]
        for t in range(len(later)):
            smallest = min(smallest, np.int32(abs(np.int32(later[t] - sums[t]))))
    return int(smallest)


@exact_kernel
def _block_means(x: np.ndarray, scale: int, means: np.ndarray) -> None:
    """Add in the order of ``ndarray.mean``: eight lanes, then the rest one by one."""
    n_turns, means[:] = scale // LANES, 0
    for block in range(len(means) if n_turns else 0):
        a = b = c = d = e = f = g = h = 0.0
        for turn in range(n_turns):
            t = block * scale + turn * LANES
            a, b, c, d = a + x[t], b + x[t + 1], c + x[t + 2], d + x[t + 3]
            e, f, g, h = e + x[t + 4], f + x[t + 5], g + x[t + 6], h + x[t + 7]
        means[block] = ((a + b) + (c + d)) + ((e + f) + (g + h))
    for place in range(n_turns * LANES, scale):
        for block in range(len(means)):
            means[block] += x[np.uint64(block * scale + place)]
    for block in range(len(means)):
        means[block] /= scale


@exact_kernel
def _encode(series: np.ndarray, lags: tuple[int, ...], codes: np.ndarray) -> None:
    """Write each window's Lehmer code. The strict comparison ranks ties by position."""
    order = len(lags)
    for t in range(len(codes)):
        code = 0
        for place in range(order - 1):
            value = series[np.uint64(t + lags[place])]
            code *= order - place
            for later in range(place + 1, order):
                code += series[np.uint64(t + lags[later])] < value
        codes[t] = code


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
