"""A comparison of classifiers, for any kind of signal."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.model_selection import train_test_split
from sklearn.utils.parallel import delayed
from sklearn.utils.validation import has_fit_parameter

from skpointmachine.classification.svc import PSOTunedSVC
from skpointmachine.compose.groups import one_value_each
from skpointmachine.compose.per_group import PerGroup
from skpointmachine.compose.subsets import for_last_step, take
from skpointmachine.errors import counting_rows_as
from skpointmachine.experiments.candidates import (
    Methods,
    build_methods,
    check_rows,
    draw_seeds,
    seeded,
)
from skpointmachine.experiments.shared_steps import share_stateless_steps
from skpointmachine.folds import stratified_splits
from skpointmachine.labels import LabelError, check_labels, encode_classes
from skpointmachine.parallel import in_parallel
from skpointmachine.parameters import Seed
from skpointmachine.progress import with_progress
from skpointmachine.steps import last_step

TEST_SHARE = 0.4
OWN_COLUMNS = {"row", "seed", "direction", "condition", "n_test"}


class ClassifierComparison(NamedTuple):
    """The result of `compare_classifiers` and `compare_vibration`."""

    counts: pd.DataFrame
    """Per direction and condition: ``n_test`` and each method's correct answers, as means."""
    accuracy: pd.DataFrame
    """Mean accuracy, with a row per direction and a column per method."""
    spread: pd.DataFrame
    """Its standard deviation over the seeds."""
    predictions: pd.DataFrame
    """Every tested signal's ``row``, ``seed``, ``direction``, ``condition`` and answers."""


def compare_classifiers(
    X: Any,
    y: Any,
    *,
    signal: str,
    methods: Methods = None,
    directions: Any = None,
    groups: Any = None,
    n_seeds: int = 5,
    random_state: Seed = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> ClassifierComparison:
    """Compare classifiers on stratified 60/40 splits.

    A leading step of ours that learns nothing, such as a decomposer, sees each signal once,
    however many methods and splits use it.

    Parameters
    ----------
    X : signals
        Of shape ``(n, T)`` or ``(n, channels, T)``, or a list of signals of any lengths.
    y : array-like of shape (n,)
        The condition of each signal.
    signal : {"current", "vibration"}
        The kind of signal, which tells whose methods the names mean.
    methods : list of str or dict, default=all
        Names of methods, or a dict from a name of your choice to a method's name or an estimator.
        Each run's seed goes to every ``random_state`` that is None.
    directions : array-like of shape (n,), optional
        The direction of each throw. Each direction is studied on its own.
    groups : array-like of shape (n,), optional
        The recording of each signal. A recording stays on one side of the split, and is passed to
        a last step whose ``fit`` takes ``groups``. The swarm needs three of each condition.
    n_seeds : int, default=5
        Splits from which the spread is taken.
    random_state : int, default=0
        Seed of the splits and of the methods.
    n_jobs : int, optional
        Signals, and then fits, worked on at once.
    progress : bool, optional
        Show progress bars; by default in a terminal or a notebook.

    Returns
    -------
    ClassifierComparison
        The tables ``counts``, ``accuracy``, ``spread`` and ``predictions``.

    Examples
    --------
    >>> from skpointmachine.datasets import make_vibration_signals
    >>> X, y = make_vibration_signals(5, n_samples=1024, random_state=0)
    >>> compare_classifiers(X, y, signal="vibration", methods=["recommended"]).accuracy.shape
    (1, 1)
    """
    models, seeds = build_methods(methods, signal, "classifier"), draw_seeds(random_state, n_seeds)
    if taken := OWN_COLUMNS & set(models):
        raise ValueError(
            f"The results have a column {taken.pop()!r}; give the method another name."
        )
    X = check_rows(X, y=y, directions=directions, groups=groups)
    check_labels(y)
    y, directions = np.asarray(y), _check_directions(directions, len(y))
    groups = one_value_each(groups)
    trials = [
        (seed, *_split(np.flatnonzero(directions == direction), y, groups, seed))
        for direction, seed in product(np.unique(directions), seeds)
    ]
    if any(isinstance(last_step(model), PSOTunedSVC) for model in models.values()):
        for _, train, _ in trials:
            _check_tunable(y[train], train if groups is None else groups[train])

    with config_context(enable_metadata_routing=False, transform_output="default"):
        shared = share_stateless_steps(models, X, n_jobs, progress)
        tasks = (
            delayed(_answer)(seeded(model, seed), table, y, groups, train, test)
            for (model, table), (seed, train, test) in product(shared.values(), trials)
        )
        n_fits = len(models) * len(trials)
        answers = list(with_progress(in_parallel(tasks, n_jobs), "Fits", n_fits, show=progress))

    tested = np.concatenate([test for _, _, test in trials])
    predictions = pd.DataFrame(
        {
            "row": tested,
            "seed": np.concatenate([np.full(len(test), seed) for seed, _, test in trials]),
            "direction": directions[tested],
            "condition": y[tested],
        }
    )
    for name, first in zip(models, range(0, n_fits, len(trials)), strict=True):
        predictions[name] = np.concatenate(answers[first : first + len(trials)])
    return _summarise(predictions, list(models), n_seeds)


def _check_directions(directions: Any, n_signals: int) -> np.ndarray:
    if directions is None:
        return np.full(n_signals, "all")
    if (is_missing := pd.isna(np.asarray(directions, object))).any():
        raise LabelError(np.flatnonzero(is_missing), "The direction is missing. Fill it in.")
    return np.asarray(directions)


def _split(
    rows: np.ndarray, y: np.ndarray, groups: np.ndarray | None, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    try:
        encode_classes(y[rows])
        folds = stratified_splits(y[rows], take(groups, rows), 5, seed)
    except LabelError as error:
        raise LabelError(rows[error.rows], error.problem) from None
    if groups is None:
        return train_test_split(rows, test_size=TEST_SHARE, stratify=y[rows], random_state=seed)
    test = np.concatenate([fold for _, fold in folds[: round(TEST_SHARE * len(folds))]])
    return np.delete(rows, test), rows[test]


def _check_tunable(y: np.ndarray, recordings: np.ndarray) -> None:
    sizes = pd.Series(recordings).groupby(y).nunique()
    if sizes.min() < 2:
        raise ValueError(
            f"Condition {sizes.idxmin()!r} has too few recordings for the papers' methods, which "
            "need three: one to test, and two for the swarm's folds."
        )


def _answer(
    model: Any, X: Any, y: np.ndarray, groups: Any, train: np.ndarray, test: np.ndarray
) -> np.ndarray:
    classifier, params = last_step(model), {}
    takes_recordings = has_fit_parameter(classifier, "groups")
    if groups is not None and takes_recordings and not isinstance(classifier, PerGroup):
        params = for_last_step(model, {"groups": groups[train]})
    try:
        with counting_rows_as(train):
            model.fit(take(X, train), y[train], **params)
    except LabelError as error:
        raise LabelError(train[error.rows], error.problem) from None
    with counting_rows_as(test):
        return model.predict(take(X, test))


def _summarise(predictions: pd.DataFrame, methods: list[str], n_seeds: int) -> ClassifierComparison:
    right = predictions[methods].eq(predictions["condition"], axis=0)
    direction, condition, seed = (predictions[name] for name in ("direction", "condition", "seed"))
    counts = right.assign(n_test=1).groupby([direction, condition]).sum() / n_seeds
    by_seed = right.groupby([direction, seed]).mean().groupby("direction")
    return ClassifierComparison(
        counts[["n_test", *methods]], by_seed.mean(), by_seed.std(ddof=0), predictions
    )
