"""The local outlier factor, as scikit-learn computes it, with two rules for copies."""

import warnings

import numpy as np

from skpointmachine.kernels.jit import exact_kernel
from skpointmachine.kernels.neighbours import distance_blocks

NEIGHBOUR_SHARE = 0.12  # k must exceed the largest clump of like faults, which may reach 10%
MAX_DEFAULT_NEIGHBOURS = 200
COPY_GAP = 0.1  # of the usual spacing: how far apart copies are taken to be
SAME = 1e-4  # of that gap: closer than this is the same curve, up to round-off
FARTHEST = 1e15  # coordinates are clipped here, so that float32 squares stay finite


def as_float32(table: np.ndarray) -> np.ndarray:
    """Return a table in the precision that is fastest to search, with no value that overflows."""
    return np.clip(table, -FARTHEST, FARTHEST).astype(np.float32)


def choose_neighbours(n_neighbors: int | None, n_references: int) -> int:
    """Return k: the user's, or one that follows the training size."""
    if n_neighbors is None:
        n_neighbors = int(np.clip(NEIGHBOUR_SHARE * n_references, 3, MAX_DEFAULT_NEIGHBOURS))
    elif n_neighbors >= n_references:
        warnings.warn(
            f"n_neighbors={n_neighbors} needs more than {n_references} training curves; "
            f"using {n_references - 1}.",
            stacklevel=3,
        )
    return min(n_neighbors, n_references - 1)


class OutlierFactor:
    """Local outlier factors against fixed references.

    A reference is never its own neighbour. Copies count as a small distance apart: at zero, more
    than k of them would give everything near them an infinite factor.
    """

    def __init__(self, references: np.ndarray, n_neighbors: int) -> None:
        self.n_neighbors = n_neighbors
        # A usual row's size, and not the largest: one sensor glitch must not make the rest copies.
        sizes = np.abs(references).max(axis=1)
        self._unit = float(np.median(sizes[sizes > 0])) if sizes.any() else 1.0
        # An order that follows the content settles ties alike in every unit and order of rows.
        order = np.argsort(
            references @ np.sqrt(2.0 + np.arange(references.shape[1])), kind="stable"
        )
        self._references = np.asfortranarray(self._scaled(references[order]))
        self._gap = COPY_GAP * self._usual_spacing()
        distances, rows = self._neighbours(self._references, without_copies=False)
        self._radii = distances.max(axis=1)
        self._densities = 1 / np.maximum(distances, self._radii[rows]).mean(axis=1)
        factors = _factors(distances, rows, self._radii, self._densities)
        self.reference_factors = factors[order.argsort()]
        self.usual_reach = float(np.median(self._radii)) * self._unit

    def factors(self, table: np.ndarray, *, without_copies: bool = False) -> np.ndarray:
        """Return each row's factor: about 1 for an inlier.

        `without_copies` leaves out all copies of the row, not only the row itself.
        """
        neighbours = self._neighbours(self._scaled(table), without_copies)
        return _factors(*neighbours, self._radii, self._densities)

    def _scaled(self, table: np.ndarray) -> np.ndarray:
        return np.minimum(np.maximum(table / self._unit, -FARTHEST), FARTHEST)

    def _usual_spacing(self) -> float:
        """Return the median distance from a reference to the nearest that differs."""
        sample = self._references[:: len(self._references) // 256 + 1]
        round_off = (100 * np.finfo(sample.dtype).eps) ** 2
        squares = np.concatenate(
            [
                np.where(block > round_off, block, np.inf).min(axis=1)
                for _, block in distance_blocks(sample, self._references)
            ]
        )
        finite = squares[np.isfinite(squares)]
        return float(np.sqrt(np.median(finite))) if len(finite) else 0.01

    def _neighbours(self, table: np.ndarray, without_copies: bool) -> tuple[np.ndarray, np.ndarray]:
        shape = len(table), self.n_neighbors
        distances, rows = np.empty(shape), np.empty(shape, np.int64)
        n_left_out = len(self._references) if without_copies else 1
        for part, squares in distance_blocks(table, self._references):
            _leave_out_copies(squares, (SAME * self._gap) ** 2, n_left_out)
            ranked = squares.copy()
            ranked.partition(self.n_neighbors - 1)
            _collect(squares, ranked, self._gap, distances[part], rows[part])
        return distances, rows


@exact_kernel
def _leave_out_copies(squares: np.ndarray, same: float, at_most: int) -> None:
    for query in range(len(squares)):
        n_copies = 0
        for j in range(squares.shape[1]):
            n_copies += squares[query, j] < same
        j = 0
        for _ in range(min(n_copies, at_most)):
            while squares[query, j] >= same:
                j += 1
            squares[query, j] = np.inf


@exact_kernel
def _collect(
    squares: np.ndarray, ranked: np.ndarray, gap: float, distances: np.ndarray, rows: np.ndarray
) -> None:
    """Write each query's k nearest; `ranked` has their squares first. Ties go to the first row."""
    k = rows.shape[1]
    found = np.empty(squares.shape[1] + 1, np.int64)
    for query in range(len(squares)):
        limit, n_found, n_ties, farthest = ranked[query, k - 1], np.uint64(0), 0, 0.0
        for square in ranked[query, :k]:
            n_ties += square == limit
            if square < np.inf:
                farthest = max(farthest, square)
        for j in range(squares.shape[1]):
            found[n_found] = j  # written always and kept sometimes, which needs no branch
            n_found += np.uint64(squares[query, j] <= limit)
        slot = 0
        for j in found[:n_found]:
            n_ties -= squares[query, j] == limit
            if squares[query, j] < limit or n_ties >= 0:
                # With fewer than k that are no copies, the farthest fills the places left.
                distances[query, slot] = max(np.sqrt(min(squares[query, j], farthest)), gap)
                rows[query, slot] = j
                slot += 1


@exact_kernel
def _factors(
    distances: np.ndarray, rows: np.ndarray, radii: np.ndarray, densities: np.ndarray
) -> np.ndarray:
    """Return the neighbours' mean density over each query's own."""
    factors = np.empty(len(rows))
    for query in range(len(rows)):
        reach = density = 0.0
        for slot, row in enumerate(rows[query]):
            reach += max(distances[query, slot], radii[row])
            density += densities[row]
        factors[query] = reach * density / rows.shape[1] ** 2
    return factors
