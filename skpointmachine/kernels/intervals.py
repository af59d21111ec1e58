"""Means over intervals that may begin or end inside a sample.

Sharing such a sample between its intervals keeps the means continuous in a signal's length.
"""

import numpy as np

from skpointmachine.kernels.jit import kernel


@kernel
def mean_between(values: np.ndarray, left: float, right: float) -> float:
    """Average from `left` to `right`, which count samples."""
    first, last = int(left), min(int(right), len(values) - 1)
    area = (right - last) * values[last] - (left - first) * values[first]
    for t in range(first, last):
        area += values[np.uint64(t)]
    return area / (right - left)


@kernel
def average_equal_parts(values: np.ndarray, means: np.ndarray) -> None:
    """Fill `means` with those of so many equal parts."""
    width = len(values) / len(means)
    for part in range(len(means)):
        means[part] = mean_between(values, part * width, (part + 1) * width)


@kernel
def interval_means(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Average between rising `edges`, which run from 0 at the start to 1 at the end."""
    means = np.empty(len(edges) - 1)
    for interval in range(len(means)):
        left, right = edges[interval] * len(values), edges[interval + 1] * len(values)
        means[interval] = mean_between(values, left, right)
    return means


def row_means(rows: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Return the `interval_means` of each row."""
    return np.array([interval_means(row, edges) for row in np.ascontiguousarray(rows)])
