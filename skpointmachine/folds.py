"""The default folds: shuffled, stratified, and keeping groups whole."""

from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from skpointmachine.labels import LabelError

Split = tuple[np.ndarray, np.ndarray]
Splits = list[Split]


def stratified_splits(y: np.ndarray, groups: Any, max_splits: int, seed: int) -> Splits:
    """Make as many `shuffled_folds` as every class can fill.

    Parameters
    ----------
    y : ndarray of shape (n,)
        Class labels.
    groups : array-like of shape (n,) or None
        Rows of one group stay in one fold.
    max_splits : int
        The most folds to make.
    seed : int
        Seed of the shuffle.

    Returns
    -------
    list of (ndarray, ndarray)
        The training rows and the test rows of each fold.
    """
    units = np.arange(len(y)) if groups is None else np.asarray(groups)
    if len(units) != len(y):
        raise ValueError(f"groups has {len(units)} entries for {len(y)} signals.")
    sizes = {label: len(np.unique(units[y == label])) for label in np.unique(y).tolist()}
    smallest = min(sizes, key=sizes.__getitem__)
    if sizes[smallest] < 2:
        unit = "sample" if groups is None else "group"
        raise LabelError(
            np.flatnonzero(y == smallest),
            f"Class {smallest!r} has only 1 {unit}, so it cannot be both trained on and tested. "
            f"Add a second {unit} or remove the class.",
        )
    return shuffled_folds(y, groups, min(max_splits, sizes[smallest]), seed)


def shuffled_folds(y: np.ndarray, groups: Any, n_splits: int, seed: int) -> Splits:
    """Make shuffled, stratified folds.

    Parameters
    ----------
    y : ndarray of shape (n,)
        Class labels.
    groups : array-like of shape (n,) or None
        Rows of one group stay in one fold.
    n_splits : int
        The number of folds.
    seed : int
        Seed of the shuffle.

    Returns
    -------
    list of (ndarray, ndarray)
        The training rows and the test rows of each fold.
    """
    if groups is None:
        return list(StratifiedKFold(n_splits, shuffle=True, random_state=seed).split(y, y))
    # The groups are renumbered at random: in scikit-learn 1.7, shuffle=True loses the strata.
    names, numbers = np.unique(groups, return_inverse=True)
    renumbered = np.random.default_rng(seed).permutation(len(names))[numbers]
    return list(StratifiedGroupKFold(n_splits).split(y, y, renumbered))
