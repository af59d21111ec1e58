"""Exact nearest neighbours whose distances repeat bit for bit, whatever the batch.

Distances come from differences, not from a matrix product, so a copy is at exactly zero.
"""

from collections.abc import Iterator

import numpy as np

from skpointmachine.kernels.jit import exact_kernel

GROUP = 8  # features added in one pass
TILE = 512  # references that stay in the first-level cache, with the sums of QUERY_TILE queries
QUERY_TILE = 8
BLOCK_VALUES = 2**17  # distances held at a time


def distance_blocks(
    queries: np.ndarray, references: np.ndarray, *, manhattan: bool = False
) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield rows of `queries` and their Manhattan or *squared* Euclidean distances.

    The arithmetic has the precision of `references`, which is fastest in Fortran order.
    """
    columns = np.ascontiguousarray(references.T)
    size = max(QUERY_TILE, BLOCK_VALUES // len(references))
    for start in range(0, len(queries), size):
        rows = slice(start, start + size)
        block = np.require(queries[rows], columns.dtype, ["C", "W"])
        yield rows, _distances(block, columns, manhattan)


def smallest(distances: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the `k` smallest values of each row, rising, and their columns."""
    columns = np.argpartition(distances, k - 1, axis=1)[:, :k]
    rows = np.arange(len(distances))[:, None]
    columns = columns[rows, distances[rows, columns].argsort(axis=1)]
    return distances[rows, columns], columns


def nearest(queries: np.ndarray, references: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the Euclidean distances to the `k` nearest references, rising, and their rows."""
    found = [smallest(block, k) for _, block in distance_blocks(queries, references)]
    squares, rows = (np.concatenate(parts) for parts in zip(*found, strict=True))
    return np.sqrt(squares), rows


@exact_kernel
def _distances(queries: np.ndarray, columns: np.ndarray, manhattan: bool) -> np.ndarray:
    n_features, n_references = columns.shape
    sums = np.zeros((len(queries), n_references), columns.dtype)
    grouped = n_features - n_features % GROUP
    for left in range(0, n_references, TILE):
        width = min(TILE, n_references - left)
        for top in range(0, len(queries), QUERY_TILE):
            bottom = min(top + QUERY_TILE, len(queries))
            for first in range(0, grouped, GROUP):
                for row in range(top, bottom):
                    for offset in range(width):
                        j = np.uint64(left + offset)  # unsigned, so that the loop vectorises
                        total = sums[row, j]
                        for member in range(GROUP):
                            gap = queries[row, first + member] - columns[first + member, j]
                            total += abs(gap) if manhattan else gap * gap
                        sums[row, j] = total
            for feature in range(grouped, n_features):
                for row in range(top, bottom):
                    for offset in range(width):
                        j = np.uint64(left + offset)
                        gap = queries[row, feature] - columns[feature, j]
                        sums[row, j] += abs(gap) if manhattan else gap * gap
    return sums
