"""Checks of class labels, and the default folds that follow from them."""

from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

Splits = list[tuple[np.ndarray, np.ndarray]]


def check_labelled_table(estimator: Any, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
    """Validate the input of a step that learns from features and labels."""
    if getattr(X, "ndim", 2) == 3:
        raise ValueError(
            f"{type(estimator).__name__} takes a table of features, but got signals or modes. "
            "Put MultiscalePermutationEntropy or VibrationFeatures before it."
        )
    return validate_data(estimator, X, y, dtype=np.float64)


def encode_classes(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the classes and each label's class number; there must be two classes or more."""
    if y.dtype.kind not in "biuU":  # these always are classes, and the check is slow
        check_classification_targets(y)
    classes, numbers = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise ValueError(f"y has only one class, {classes.tolist()[0]!r}; pass at least two.")
    return classes, numbers


def stratified_splits(y: np.ndarray, groups: Any, max_splits: int, seed: int) -> Splits:
    """Return shuffled stratified folds that keep groups whole, as many as every class can fill."""
    units = np.arange(len(y)) if groups is None else np.asarray(groups)
    if len(units) != len(y):
        raise ValueError(f"groups has {len(units)} entries for {len(y)} signals.")
    sizes = {label: len(np.unique(units[y == label])) for label in np.unique(y).tolist()}
    smallest = min(sizes, key=sizes.__getitem__)
    if sizes[smallest] < 2:
        unit = "sample" if groups is None else "group"
        raise ValueError(
            f"Class {smallest!r} has only 1 {unit}, so it cannot be both trained on and tested. "
            f"Add a second {unit} or remove the class."
        )
    return shuffled_folds(y, groups, min(max_splits, sizes[smallest]), seed)


def shuffled_folds(y: np.ndarray, groups: Any, n_splits: int, seed: int) -> Splits:
    """Return stratified folds that keep any `groups` whole."""
    if groups is None:
        return list(StratifiedKFold(n_splits, shuffle=True, random_state=seed).split(y, y))
    # The groups are renumbered at random: in scikit-learn 1.7, shuffle=True loses the strata.
    names, numbers = np.unique(groups, return_inverse=True)
    renumbered = np.random.default_rng(seed).permutation(len(names))[numbers]
    return list(StratifiedGroupKFold(n_splits).split(y, y, renumbered))
