"""Scikit-learn's LOF on a neighbour graph that handles copies."""

import warnings
from typing import Literal

import numpy as np
from scipy.sparse import csr_array
from sklearn import config_context
from sklearn.neighbors import LocalOutlierFactor

from skpointmachine.kernels.neighbours import distance_blocks, smallest

NEIGHBOUR_SHARE = 0.12  # k must exceed the largest clump of like faults, which may reach 10%
MAX_DEFAULT_NEIGHBOURS = 200
COPY_GAP = 0.1  # of the usual spacing: how far apart copies are taken to be
SAME = 1e-4  # of that gap: closer than this is the same curve, up to round-off
FARTHEST = 1e15  # coordinates are clipped here, so that float32 squares stay finite

LeaveOut = Literal["itself", "one copy", "copies"]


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
    than k of them would give everything near them a factor of about 1e10.
    """

    def __init__(self, references: np.ndarray, n_neighbors: int) -> None:
        self.n_neighbors = n_neighbors
        # LOF adds 1e-10 to distances, so they must not be tiny for want of a unit.
        self._unit = float(np.abs(references).max()) or 1.0
        # An order that follows the content settles ties alike in every unit and order of rows.
        order = np.argsort(
            references @ np.sqrt(2.0 + np.arange(references.shape[1])), kind="stable"
        )
        self._references = np.asfortranarray(references[order] / self._unit)
        self._gap = COPY_GAP * self._usual_spacing()
        distances, rows = self._neighbours(self._references, "itself")
        # scikit-learn expects a training row to come first among its own neighbours.
        own = np.arange(len(rows))[:, None]
        graph = self._graph(np.hstack([0 * own, distances]), np.hstack([own, rows]))
        self._lof = LocalOutlierFactor(n_neighbors, metric="precomputed", novelty=True).fit(graph)
        self.reference_factors = -self._lof.negative_outlier_factor_[order.argsort()]
        self.usual_reach = float(np.median(distances[:, -1])) * self._unit

    def factors(self, table: np.ndarray, *, without_copies: bool = False) -> np.ndarray:
        """Return each row's factor: about 1 for an inlier.

        `without_copies` leaves out all copies of the row, not only the row itself.
        """
        scaled = np.clip(table / self._unit, -FARTHEST, FARTHEST)
        graph = self._graph(*self._neighbours(scaled, "copies" if without_copies else "one copy"))
        with config_context(assume_finite=True):
            return -self._lof.score_samples(graph)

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

    def _neighbours(self, table: np.ndarray, leave_out: LeaveOut) -> tuple[np.ndarray, np.ndarray]:
        same = (SAME * self._gap) ** 2
        found = []
        for part, squares in distance_blocks(table, self._references):
            rows = np.arange(len(squares))
            if leave_out == "itself":
                squares[rows, part.start + rows] = np.inf
            elif leave_out == "copies":
                squares[squares < same] = np.inf
            else:
                closest = rows, squares.argmin(axis=1)
                squares[closest] = np.where(squares[closest] < same, np.inf, squares[closest])
            found.append(smallest(squares, self.n_neighbors))
        squares, rows = (np.concatenate(parts) for parts in zip(*found, strict=True))
        if leave_out == "copies":  # with fewer than k others, the farthest fills the places left
            squares = np.maximum.accumulate(np.where(np.isinf(squares), 0, squares), axis=1)
        return np.maximum(np.sqrt(squares, dtype=np.float64), self._gap), rows

    def _graph(self, distances: np.ndarray, rows: np.ndarray) -> csr_array:
        starts = np.arange(0, rows.size + 1, rows.shape[1])
        shape = len(rows), len(self._references)
        return csr_array((distances.ravel(), rows.ravel(), starts), shape=shape)
