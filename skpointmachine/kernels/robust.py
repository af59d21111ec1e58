"""Statistics that a few wild values do not move."""

import math

import numpy as np

from skpointmachine.kernels.jit import exact_kernel

SPREAD_QUANTILE = 0.8  # beyond a rare healthy shape's reach, yet short of 10% faults
NORMAL_QUANTILE = 1.28  # the same quantile of |z|


def robust_spread(values: np.ndarray) -> np.ndarray:
    """Estimate a standard deviation along the first axis."""
    deviations = np.abs(values - quantile_of(values, 0.5))
    return quantile_of(deviations, SPREAD_QUANTILE) / NORMAL_QUANTILE


def quantile_of(values: np.ndarray, share: float) -> np.ndarray:
    """Return `np.quantile` along the first axis, in a third of its time."""
    ranked, place = np.sort(values, axis=0), share * (len(values) - 1)
    below, above = ranked[math.floor(place)], ranked[math.ceil(place)]
    return below + (place % 1) * (above - below)


@exact_kernel
def squashed(table: np.ndarray) -> np.ndarray:
    """Take the arcsinh in place, in a third of NumPy's time."""
    for row in table:
        for column, value in enumerate(row):
            size = min(abs(value), 1e150)
            row[column] = np.copysign(np.log(size + np.sqrt(size * size + 1)), value)
    return table


@exact_kernel
def running_median(rows: np.ndarray, width: int) -> np.ndarray:
    """Return the median of the odd `width` points around each, with the ends held.

    SciPy's `median_filter` takes ten times as long on a few short rows.
    """
    medians, window, half = np.empty_like(rows), np.empty(width), width // 2
    for index, row in enumerate(rows):
        window[:] = row[0]  # kept sorted, while it slides in from before the start
        for t in range(-half, len(row)):
            leaving, entering = row[max(t - half - 1, 0)], row[min(t + half, len(row) - 1)]
            at = 0
            for value in window:
                at += value < leaving
            while at > 0 and window[at - 1] > entering:
                window[at], at = window[at - 1], at - 1
            while at < width - 1 and window[at + 1] < entering:
                window[at], at = window[at + 1], at + 1
            window[at] = entering
            medians[index, max(t, 0)] = window[half]
    return medians
