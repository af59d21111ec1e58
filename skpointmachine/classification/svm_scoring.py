"""The cross-validated score of an RBF SVM, as a function of C and gamma."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.metrics import check_scoring
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

from skpointmachine.folds import Splits
from skpointmachine.kernels.svm import submatrix, tally

Score = Callable[[float, list[float]], list[float]]  # of one gamma, with each of several C
VOTE_SCORERS = (None, "accuracy", "balanced_accuracy")
SMALLEST_EXPONENT = -80  # below this a float32 kernel turns subnormal, and slow
ROUND_OFF = 1e-9
UNUSED_RANDOM_STATE = np.random.RandomState(0)  # SVC would build one for each fit, to no effect


class Problem(NamedTuple):
    """What every candidate is trained and tested on."""

    X: np.ndarray
    y: np.ndarray
    splits: Splits
    fit_weights: np.ndarray | None  # of the samples and their classes together
    test_weights: np.ndarray | None


class _Fold:
    """One split, on which libsvm is given a ready kernel and its votes are counted."""

    def __init__(
        self, problem: Problem, train: np.ndarray, test: np.ndarray, balance: bool
    ) -> None:
        numbers = np.unique(problem.y, return_inverse=True)[1]
        self.train, self.test = train, test
        self.labels, self.answers = numbers[train], numbers[test]
        self.weights = None if problem.fit_weights is None else problem.fit_weights[train]
        credit = np.ones(len(test)) if problem.test_weights is None else problem.test_weights[test]
        if balance:
            credit = credit / np.bincount(self.answers, credit)[self.answers]
        self.credit = credit / credit.sum()
        self.unconstrained: dict[float, tuple[float, float]] = {}

    def score(self, kernel: np.ndarray, gamma: float, C: float) -> float:
        # A solution that C does not constrain is that of every larger C too.
        needed, score = self.unconstrained.get(gamma, (np.inf, 0.0))
        if needed < C:
            return score
        # Given a function for its kernel, SVC does not validate the matrix again.
        among_train = submatrix(kernel, self.train, self.train)
        svc = SVC(C=C, kernel=lambda *_: among_train, random_state=UNUSED_RANDOM_STATE)
        svc.fit(self.train[:, None], self.labels, self.weights)
        similarities = submatrix(kernel, self.train[svc.support_], self.test)
        votes, _ = tally(similarities, svc.dual_coef_, svc.intercept_, svc.n_support_)
        score = self.credit[svc.classes_[votes.argmax(axis=0)] == self.answers].sum()
        weights = 1 if self.weights is None else self.weights[svc.support_]
        needed = (np.abs(svc.dual_coef_) / weights).max() * (1 + ROUND_OFF)
        if needed < C:
            self.unconstrained[gamma] = needed, score
        return score


def precomputed_score(problem: Problem, scoring: str | None) -> Score:
    """Return the score function for one of `VOTE_SCORERS`; distances are computed once."""
    squares = euclidean_distances(problem.X, squared=True).astype(np.float32)
    folds = [_Fold(problem, *split, scoring == "balanced_accuracy") for split in problem.splits]
    return partial(_count_votes, squares, folds)


def _count_votes(
    squares: np.ndarray, folds: list[_Fold], gamma: float, costs: list[float]
) -> list[float]:
    kernel = np.asarray(squares) * np.float32(-gamma)
    np.exp(np.maximum(kernel, SMALLEST_EXPONENT, out=kernel), out=kernel)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        scores = [[fold.score(kernel, gamma, C) for fold in folds] for C in costs]
    return np.mean(scores, axis=1).round(12).tolist()


def library_score(problem: Problem, scoring: Any, build: Callable[[float, float], Any]) -> Score:
    """Return the score function for any scorer, on the models that ``build(C, gamma)`` makes."""
    scorer, weights = check_scoring(build(1, 1), scoring), problem.test_weights
    runs = [(problem.splits, scorer)]
    if weights is not None:
        runs = [([(a, b)], partial(scorer, sample_weight=weights[b])) for a, b in problem.splits]
    return partial(_cross_validate, problem, runs, build)


def _cross_validate(
    problem: Problem,
    runs: list[tuple[Splits, Any]],
    build: Callable[[float, float], Any],
    gamma: float,
    costs: list[float],
) -> list[float]:
    params = None if problem.fit_weights is None else {"sample_weight": problem.fit_weights}
    validate = partial(
        cross_val_score, X=problem.X, y=problem.y, params=params, error_score="raise"
    )
    with config_context(enable_metadata_routing=False):
        return [
            float(np.mean([validate(build(C, gamma), cv=cv, scoring=each) for cv, each in runs]))
            for C in costs
        ]
