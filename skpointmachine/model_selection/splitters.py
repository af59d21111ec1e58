"""Splits for detectors, which are fitted without labels and scored with them."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
from sklearn.model_selection import BaseCrossValidator

from skpointmachine.compose.groups import one_value_each
from skpointmachine.compose.subsets import count_rows
from skpointmachine.folds import Split, shuffled_folds
from skpointmachine.model_selection.healthy import healthy_mask
from skpointmachine.parameters import Seed, as_generator, check_integer


class RankFitted(BaseCrossValidator):
    """The paper's protocol as one split: fit on all curves, without labels, and rank the same.

    Examples
    --------
    >>> list(RankFitted().split(np.zeros((3, 5))))
    [(array([0, 1, 2]), array([0, 1, 2]))]
    """

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[Split]:
        """Yield all rows for fitting and for scoring.

        Parameters
        ----------
        X : signals
            With a row per signal.
        y, groups : None
            Ignored.

        Yields
        ------
        train, test : ndarray of shape (n,)
            Every row, in order.
        """
        yield np.arange(count_rows(X)), np.arange(count_rows(X))

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Return the number of splits.

        Parameters
        ----------
        X, y, groups : None
            Ignored.

        Returns
        -------
        int
            Always 1.
        """
        return 1


class DetectionKFold(BaseCrossValidator):
    """Shuffled folds with healthy and faulty curves in each, which keep any ``groups`` whole.

    Parameters
    ----------
    n_splits : int, default=5
        The number of folds.
    healthy : label or list of labels
        Every other label is a fault.
    healthy_only : bool, default=False
        Leave the faults out of the training folds.
    random_state : int, default=0
        Seed of the shuffle.

    Examples
    --------
    >>> y = np.array(["ok", "ok", "ok", "ok", "jam", "jam"])
    >>> train, test = next(DetectionKFold(2, healthy="ok", healthy_only=True).split(y, y))
    >>> y[train].tolist(), y[test].tolist()
    (['ok', 'ok'], ['ok', 'ok', 'jam'])
    """

    __metadata_request__split: ClassVar = {"groups": True}

    def __init__(
        self, n_splits: int = 5, *, healthy: Any, healthy_only: bool = False, random_state: Seed = 0
    ) -> None:
        check_integer("n_splits", n_splits, 2)
        self.n_splits = n_splits
        self.healthy = healthy
        self.healthy_only = healthy_only
        self.random_state = random_state

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[Split]:
        """Yield the training and test rows of each fold.

        Parameters
        ----------
        X : signals
            Ignored.
        y : array-like of shape (n,)
            Labels.
        groups : array-like of shape (n,) or (n, n_columns), optional
            The machine or recording of each signal.

        Yields
        ------
        train, test : ndarray
            Positions of rows.
        """
        is_healthy = healthy_mask(y, self.healthy)
        seed = int(as_generator(self.random_state).integers(2**31))
        splits = shuffled_folds(is_healthy, one_value_each(groups), self.n_splits, seed)
        if any(len(np.unique(is_healthy[test])) < 2 for _, test in splits):
            unit = "curves" if groups is None else "groups with curves"
            raise ValueError(
                f"There are too few faulty or healthy {unit} to put both in each of "
                f"{self.n_splits} folds; lower n_splits."
            )
        for train, test in splits:
            yield (train[is_healthy[train]] if self.healthy_only else train), test

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Return the number of splits.

        Parameters
        ----------
        X, y, groups : None
            Ignored.

        Returns
        -------
        int
            The parameter `n_splits`.
        """
        return self.n_splits
