"""Kernel ridge regression of classes, in which a column counts as far as it tells them apart."""

from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import cholesky, lapack

from skpointmachine.kernels.jit import kernel
from skpointmachine.kernels.neighbours import city_block

CHANCE_AGREEMENT = 0.05  # of a column's variance: added within classes, as a few rows can agree
DOUBTED_ROWS = 0.25  # added to each class's size, as a row that is not missed
REACH = 3.0  # standard deviations, beyond which a column says no more
ROUNDING = 1e-6  # a column that varies by less than this share of its view's size is constant


class KernelRidge(NamedTuple):
    """Each column's centre, spread and gain, the training rows, and the classes' scoring."""

    view_starts: np.ndarray
    axes: np.ndarray
    references: np.ndarray
    coefficients: np.ndarray
    offsets: np.ndarray
    reach: float = REACH
    unweighted_doubt: float = 0.125  # a new class may differ only where the trained ones agree
    score_doubt: float = 2.0

    @classmethod
    def fit(
        cls,
        table: np.ndarray,
        classes: np.ndarray,
        weights: np.ndarray,
        view_starts: np.ndarray,
        *,
        alpha: float,
        gamma: float,
    ) -> Self:
        """Weigh the columns, and solve for each class. All classes count alike.

        Parameters
        ----------
        table : ndarray of float32 of shape (n, n_features)
            Training rows, with the views side by side.
        classes : ndarray of shape (n,)
            Their class numbers, with none missing.
        weights : ndarray of shape (n,)
            Their positive weights within their class.
        view_starts : ndarray of shape (n_views,)
            The first column of each view.
        alpha : float
            The penalty.
        gamma : float
            The kernel is ``exp(-gamma * distance)``, where distances are about 1.

        Returns
        -------
        KernelRidge
            The model.
        """
        is_member = classes == np.arange(classes.max() + 1)[:, None]
        shares = weights / np.bincount(classes, weights)[classes] / len(is_member)
        centre, between, within = _variances(table, classes, shares, len(is_member))
        sizes = np.diff(view_starts, append=table.shape[1])
        spread = np.sqrt(between + within)
        varies = spread > ROUNDING * np.maximum.reduceat(abs(centre), view_starts).repeat(sizes)

        relevance = _ratio(between, within + CHANCE_AGREEMENT * spread**2, varies)
        # A view counts by the root of its columns' total, so that a wide one drowns no other.
        totals = np.add.reduceat(relevance, view_starts).repeat(sizes)
        relevance = _ratio(relevance, np.sqrt(totals), totals > 0)
        gains = gamma * _ratio(relevance, relevance.sum() * spread, relevance > 0)
        axes = np.array([centre, spread * varies, gains], np.float32)

        placed = _place(table, axes, REACH)
        similarity = np.exp(-city_block(placed, placed, True), dtype=np.float64)
        similarity[np.diag_indices(len(table))] += alpha / (shares * len(table))
        coefficients, misses = _solve(similarity, is_member.T - 1 / len(is_member))
        # A fit through every row leans to the large classes, whatever their weights. The classes'
        # mean misses undo that. A class of one misses wholly when left out, so it counts for less.
        counts = np.bincount(classes)[classes]
        offsets = (shares * counts / (counts + DOUBTED_ROWS)) @ misses
        return cls(view_starts, axes, table, coefficients, offsets)

    def evaluate(self, table: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Compare rows with the references.

        Parameters
        ----------
        table : ndarray of float32 of shape (n, n_features)
            Rows.

        Returns
        -------
        scores : ndarray of shape (n, n_classes)
            Higher by about 1 for a row's own class.
        doubts : ndarray of shape (n,)
            The log distance to the nearest reference, less a multiple of the best score. A new
            class lies far from the trained ones, or between them.
        distances : ndarray of shape (n,)
            From that reference, with every column counted, in standard deviations: the mean over
            the views.
        """
        rows, references = (_place(t, self.axes, self.reach) for t in (table, self.references))
        apart = city_block(rows, references, False)
        scores = np.exp(-apart, dtype=np.float64) @ self.coefficients + self.offsets
        differences = abs(table - self.references[apart.argmin(axis=1)])
        spreads = np.add.reduceat(self.axes[1], self.view_starts, dtype=np.float64)
        in_views = np.add.reduceat(differences, self.view_starts, axis=1, dtype=np.float64)
        distances = _ratio(in_views, spreads, spreads > 0).mean(axis=1)
        weighted = np.einsum("ij,j->i", differences, self.axes[2], dtype=np.float64)
        doubts = np.log(weighted + self.unweighted_doubt * distances + ROUNDING)
        return scores, doubts - self.score_doubt * scores.max(axis=1), distances


@kernel
def _variances(
    table: np.ndarray, classes: np.ndarray, shares: np.ndarray, n_classes: int
) -> np.ndarray:
    """Return each column's mean, its variance between the classes, and that within them."""
    means, found = np.zeros((n_classes, table.shape[1])), np.zeros((3, table.shape[1]))
    for row in range(len(table)):
        mean, share = means[classes[row]], shares[row] * n_classes
        for column in range(len(mean)):
            mean[column] += share * table[row, column]
    for mean in means:
        for column in range(len(mean)):
            found[0, column] += mean[column] / n_classes
    for row in range(len(table)):
        mean, share = means[classes[row]], shares[row]
        for column in range(len(mean)):
            found[1, column] += share * (mean[column] - found[0, column]) ** 2
            found[2, column] += share * (table[row, column] - mean[column]) ** 2
    return found


@kernel
def _place(table: np.ndarray, axes: np.ndarray, n_spreads: float) -> np.ndarray:
    placed = np.empty_like(table)
    centre, reach, gain = axes[0], np.float32(n_spreads) * axes[1], axes[2]
    for row in range(len(table)):
        for c in range(len(centre)):
            placed[row, c] = gain[c] * min(max(table[row, c] - centre[c], -reach[c]), reach[c])
    return placed


def _solve(lower: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the coefficients, and how far each row's targets are missed when it is left out."""
    root, _ = lapack.dtrtri(cholesky(lower.T, overwrite_a=True, check_finite=False), overwrite_c=1)
    coefficients = root @ (root.T @ targets)
    return coefficients, coefficients / np.einsum("ij,ij->i", root, root)[:, None]


def _ratio(above: np.ndarray, below: np.ndarray, where: np.ndarray) -> np.ndarray:
    return np.divide(above, below, out=np.zeros_like(above), where=where)
