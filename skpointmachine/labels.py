"""Checks of class labels and of their weights."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

# What a missing value becomes when NumPy or pandas turns a column into text.
_MISSING_TEXT = ("", "nan", "<na>")
_ROWS_NAMED = 5


class LabelError(ValueError):
    """The labels of some rows cannot be used.

    Parameters
    ----------
    rows : array-like of int
        Their positions in the input.
    problem : str
        What is wrong, as a sentence that names no row.

    Examples
    --------
    >>> error = LabelError([3, 7], "A label is missing.")
    >>> error.rows, str(error)
    ([3, 7], 'In rows 3, 7: A label is missing.')
    """

    def __init__(self, rows: ArrayLike, problem: str) -> None:
        self.rows: list[int] = np.ravel(rows).tolist()
        self.problem = problem
        super().__init__(self.rows, problem)

    def __str__(self) -> str:
        named = ", ".join(map(str, self.rows[:_ROWS_NAMED]))
        more = f" and {len(self.rows) - _ROWS_NAMED} more" if self.rows[_ROWS_NAMED:] else ""
        return f"In row{'s' * (len(self.rows) > 1)} {named}{more}: {self.problem}"


def check_labels(y: Any) -> None:
    """Refuse missing labels, and labels that differ only in case or spacing.

    Call it on `y` as the user gave it: in an array of text, ``None`` has become a name.

    Parameters
    ----------
    y : array-like of shape (n,)
        Class labels. Anything of another shape is left to scikit-learn's validation.

    Raises
    ------
    LabelError
        With the rows that lack a label, or that hold the rarer spellings of one.

    Examples
    --------
    >>> check_labels(["jam", "healthy", "Jam ", "jam"])
    Traceback (most recent call last):
    skpointmachine.labels.LabelError: In row 2: The label 'Jam ' differs from 'jam' only in ...
    """
    labels = np.asarray(y, dtype=object if isinstance(y, list | tuple) else None)
    if labels.dtype.kind in "biu" or labels.ndim == 0 or labels.size != len(labels):
        return
    numbers, names = pd.factorize(labels.ravel())
    plain = np.array(["".join(str(name).split()).casefold() for name in names], dtype=object)
    is_missing = (numbers < 0) | np.isin(numbers, np.flatnonzero(np.isin(plain, _MISSING_TEXT)))
    if is_missing.any():
        raise LabelError(
            np.flatnonzero(is_missing),
            "The label is missing (empty or NaN). Fill it in, or leave the signal out.",
        )
    commonest: dict[str, Any] = {}
    for number in np.argsort(-np.bincount(numbers), kind="stable"):
        name = str(names[number])
        if (usual := commonest.setdefault(plain[number], name)) != name:
            raise LabelError(
                np.flatnonzero(numbers == number),
                f"The label {name!r} differs from {usual!r} only in case or spacing. "
                "Spell them alike, or give them clearly different names.",
            )


def check_labelled_table(estimator: Any, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
    """Validate the input of a step that learns from features and labels.

    Parameters
    ----------
    estimator : estimator
        The step, on which the number and the names of the columns are noted.
    X : array-like of shape (n, n_features)
        Features.
    y : array-like of shape (n,)
        Class labels.

    Returns
    -------
    table : ndarray of shape (n, n_features)
        The features, as floats.
    labels : ndarray of shape (n,)
        The labels.
    """
    if getattr(X, "ndim", 2) == 3:
        raise ValueError(
            f"{type(estimator).__name__} takes a table of features, but got signals or modes. "
            "Put MultiscalePermutationEntropy or VibrationFeatures before it."
        )
    check_labels(y)
    return validate_data(estimator, X, y, dtype=np.float64)


def encode_classes(y: Any) -> tuple[np.ndarray, np.ndarray]:
    """Check the labels and number their classes, of which there must be two or more.

    Parameters
    ----------
    y : array-like of shape (n,)
        Class labels.

    Returns
    -------
    classes : ndarray of shape (n_classes,)
        The distinct labels, sorted.
    numbers : ndarray of shape (n,)
        Each label's position in `classes`.
    """
    check_labels(y)
    labels = np.asarray(y)
    if labels.dtype.kind not in "biuU":  # these always are classes, and the check is slow
        check_classification_targets(labels)
    classes, numbers = np.unique(labels, return_inverse=True)
    if len(classes) < 2:
        raise ValueError(f"y has only one class, {classes.tolist()[0]!r}; pass at least two.")
    return classes, numbers


def check_weights(sample_weight: Any, n_rows: int) -> np.ndarray:
    """Return a finite weight of 0 or more for each row; by default 1."""
    if sample_weight is None or np.isscalar(sample_weight):
        sample_weight = np.full(n_rows, 1 if sample_weight is None else sample_weight)
    weights = check_array(
        sample_weight,
        dtype=np.float64,
        ensure_2d=False,
        ensure_non_negative=True,
        input_name="sample_weight",
    )
    if weights.shape != (n_rows,):
        raise ValueError(f"sample_weight must have the shape ({n_rows},), not {weights.shape}.")
    return weights


def weighted_classes(X: np.ndarray, y: Any, sample_weight: Any) -> tuple[np.ndarray, ...]:
    """Check labels and weights, leave out the rows of weight zero, and number the classes.

    Parameters
    ----------
    X : ndarray of shape (n, ...)
        Anything with an entry for each row.
    y : array-like of shape (n,)
        Class labels.
    sample_weight : array-like of shape (n,) or None
        Weights, none of them negative.

    Returns
    -------
    kept : ndarray of shape (n_kept,)
        The rows that have a weight.
    classes : ndarray of shape (n_classes,)
        Their distinct labels, sorted.
    numbers : ndarray of shape (n_kept,)
        Each one's position in `classes`.
    weights : ndarray of shape (n_kept,)
        Each one's weight.
    """
    if y is None:
        raise ValueError("A classifier requires y to be passed, but the target y is None.")
    check_labels(y)
    labels = column_or_1d(y, warn=True)
    check_consistent_length(X, labels)
    weights = check_weights(sample_weight, len(X))
    kept = np.flatnonzero(weights)
    if len(kept) == 0:
        raise ValueError("Every sample_weight is zero; give some rows a weight.")
    return kept, *encode_classes(labels[kept]), weights[kept]
