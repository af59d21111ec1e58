"""Telling padding from bad samples."""

import numpy as np

from skpointmachine.kernels.jit import exact_kernel

LARGEST_VALUE = 1e100  # squares and their sums must stay finite


@exact_kernel
def measure(samples: np.ndarray, widths: np.ndarray, lengths: np.ndarray) -> tuple[int, int]:
    """Write the unpadded length of each row laid end to end in ``(channels, widths.sum())``.

    Returns the first row that is unusable and its first bad sample, or ``(-1, -1)``.
    """
    start = 0
    for row, width in enumerate(widths):
        length = 1
        for channel in samples:
            end = width
            while end > length and np.isnan(channel[start + end - 1]):
                end -= 1
            length = max(length, end)
        for channel in samples:
            values, n_bad = channel[start : start + length], 0
            for t in range(length):
                n_bad += not abs(values[t]) < LARGEST_VALUE
            for t in range(length if n_bad else 0):
                if not abs(values[t]) < LARGEST_VALUE:
                    return row, t
        lengths[row] = length
        start += width
    return -1, -1


@exact_kernel
def longest_of(bounds: np.ndarray) -> int:
    """Return the longest signal's length. `np.diff` would take Numba seconds to compile."""
    longest = 0
    for signal in range(len(bounds) - 1):
        longest = max(longest, bounds[signal + 1] - bounds[signal])
    return longest
