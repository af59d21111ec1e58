"""The last step of the papers' methods."""

from typing import Any, Self

import numpy as np
from sklearn.utils.validation import validate_data

from skpointmachine.detection.alarms import AlarmDetector
from skpointmachine.detection.training_set import TrainingSet, neighbour_counts
from skpointmachine.errors import SignalError
from skpointmachine.kernels.fingerprints import row_fingerprints
from skpointmachine.kernels.outlier_factor import fit_neighbourhood, outlier_factors
from skpointmachine.parameters import check_integer, check_known_healthy

NEIGHBOUR_SHARE = 0.12  # k must exceed the largest clump of like faults, which may reach 10%
MIN_NEIGHBOURS, MAX_NEIGHBOURS = 10, 200


def default_neighbours(n_references: int) -> int:
    """Return the k that `LOFDetector` takes for so many references."""
    floor = min(MIN_NEIGHBOURS, n_references // 2)
    return int(np.clip(NEIGHBOUR_SHARE * n_references, floor, MAX_NEIGHBOURS))


class LOFDetector(AlarmDetector):
    """The local outlier factor, with a k that fits and alarms at a chosen rate.

    Takes a table. Scores equal those of scikit-learn's `LocalOutlierFactor`, except that rows
    which are identical up to round-off count as a small distance apart, and that a tie for the
    k-th neighbour may go to another row. A training row is never its own neighbour, so
    ``fit(X).score_samples(X)`` is the paper's ranking of the fitted curves.

    Parameters
    ----------
    n_neighbors : int, optional
        The paper's k. By default 12% of the references, from 10 to 200, and at most half of them.
    false_alarm_rate : float, optional
        Share of healthy curves that `predict` may flag. By default 0.01, or ``1 / (n + 1)`` for
        fewer than 99 distinct curves.
    max_contamination : float, default=0.3
        The largest share of training curves that may be set aside as faults before the threshold
        is taken. Beyond a tenth, they must lie ever farther out.
    max_references : int, default=10000
        A larger training set is sampled, which keeps the cost linear in its size.

    Attributes
    ----------
    n_neighbors_ : int
        The k in use. The other attributes are those of `AlarmDetector`.

    References
    ----------
    Breunig, Kriegel, Ng and Sander, "LOF: identifying density-based local outliers", SIGMOD 2000.
    doi:10.1145/342009.335388

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(200, 2))
    >>> LOFDetector().fit(X).predict([[0, 0], [9, 9]])
    array([ 1, -1])
    """

    def __init__(
        self,
        n_neighbors: int | None = None,
        *,
        false_alarm_rate: float | None = None,
        max_contamination: float = 0.3,
        max_references: int = 10_000,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.false_alarm_rate = false_alarm_rate
        self.max_contamination = max_contamination
        self.max_references = max_references

    def fit(self, X: Any, y: Any = None, known_healthy: Any = None) -> Self:
        """Learn what usual rows look like.

        Parameters
        ----------
        X : array-like of shape (n, n_features)
            It may hold unlabelled faults.
        y : None
            Ignored.
        known_healthy : array-like of bool of shape (n,), optional
            Rows that are never set aside. They and their like raise no alarm.

        Returns
        -------
        self
            The fitted detector.
        """
        self._check_parameters()
        X = validate_data(self, X, dtype=np.float64, order="C")
        training = TrainingSet.of(row_fingerprints(X), check_known_healthy(known_healthy, len(X)))
        self._settle_rate(training)
        rows = training.references(self.max_references)
        sizes = neighbour_counts([self.n_neighbors or default_neighbours(len(rows))], len(rows))
        [self.n_neighbors_] = sizes
        self.neighbourhood_, [factors], _ = fit_neighbourhood(X[rows], sizes, floored=False)
        self._calibrate(X, training, *self._held_out_scores(X, training, rows, -factors))
        return self

    def _check_parameters(self) -> None:
        super()._check_parameters()
        if self.n_neighbors is not None:
            check_integer("n_neighbors", self.n_neighbors)
        check_integer("max_references", self.max_references, 2)

    def _validated(self, X: Any) -> np.ndarray:
        X = validate_data(self, X, dtype=np.float64, ensure_all_finite=False, reset=False)
        if not (is_finite := np.isfinite(X)).all():
            raise SignalError(int(is_finite.all(axis=1).argmin()), "has NaN or infinity.")
        return X

    def _compare(self, X: np.ndarray, without_copies: bool) -> np.ndarray:
        return -outlier_factors(self.neighbourhood_, X, without_copies=without_copies)[0]

    def _tables(self, X: np.ndarray) -> list[np.ndarray]:
        return [X]
