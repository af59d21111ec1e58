"""Exact nearest neighbours whose distances repeat bit for bit, whatever the batch.

Distances come from differences, not from a matrix product, so a copy is at exactly zero.
"""

from collections.abc import Iterator

import numpy as np

from skpointmachine.kernels.jit import exact_kernel, kernel

GROUP = 8  # features added in one pass
TILE = 512  # references that stay in the first-level cache, with the sums of QUERY_TILE queries
QUERY_TILE = 8
ROW_TILE = 32  # references, stored as rows, that stay in the cache while the queries pass
BLOCK_VALUES = 2**17  # distances held at a time


def distance_blocks(
    queries: np.ndarray, references: np.ndarray
) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield rows of `queries` and their *squared* Euclidean distances to the references.

    The arithmetic has the precision of `references`, which is fastest in Fortran order.
    """
    columns = np.ascontiguousarray(references.T)
    size = max(QUERY_TILE, BLOCK_VALUES // max(len(references), 1))
    for start in range(0, len(queries), size):
        rows = slice(start, start + size)
        yield rows, squared_distances(np.array(queries[rows], columns.dtype, order="C"), columns)


def nearest(queries: np.ndarray, references: np.ndarray, k: int) -> np.ndarray:
    """Return the rows of the `k` nearest references, the nearest first."""
    found = np.empty((len(queries), k), np.int64)
    for rows, squares in distance_blocks(queries, references):
        closest = np.argpartition(squares, k - 1, axis=1)[:, :k]
        order = np.take_along_axis(squares, closest, axis=1).argsort(axis=1)
        found[rows] = np.take_along_axis(closest, order, axis=1)
    return found


@exact_kernel
def squared_distances(queries: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Return the squared Euclidean distances from rows of `queries` to `columns`."""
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
                            total += gap * gap
                        sums[row, j] = total
            for feature in range(grouped, n_features):
                for row in range(top, bottom):
                    for offset in range(width):
                        j = np.uint64(left + offset)
                        gap = queries[row, feature] - columns[feature, j]
                        sums[row, j] += gap * gap
    return sums


@kernel
def city_block(queries: np.ndarray, references: np.ndarray, lower_only: bool) -> np.ndarray:
    """Return ``(n_queries, n_references)`` sums of absolute differences, in float32.

    With `lower_only`, entries above the diagonal may be left at zero.
    """
    distances = np.zeros((len(queries), len(references)), np.float32)
    last = len(references) - 1
    for tile in range(0, len(references), ROW_TILE):
        # Two queries meet four references at a time, so that six loads serve eight sums.
        for a in range(tile if lower_only else 0, len(queries), 2):
            b = min(a + 1, len(queries) - 1)
            for j in range(tile, min(tile + ROW_TILE, len(references)), 4):
                k, m, n = min(j + 1, last), min(j + 2, last), min(j + 3, last)
                aj = ak = am = an = bj = bk = bm = bn = np.float32(0)
                for c in range(queries.shape[1]):
                    x, y = queries[a, c], queries[b, c]
                    aj, bj = aj + abs(x - references[j, c]), bj + abs(y - references[j, c])
                    ak, bk = ak + abs(x - references[k, c]), bk + abs(y - references[k, c])
                    am, bm = am + abs(x - references[m, c]), bm + abs(y - references[m, c])
                    an, bn = an + abs(x - references[n, c]), bn + abs(y - references[n, c])
                distances[a, j], distances[a, k], distances[a, m], distances[a, n] = aj, ak, am, an
                distances[b, j], distances[b, k], distances[b, m], distances[b, n] = bj, bk, bm, bn
    return distances
