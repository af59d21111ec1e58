"""The recommended classifier of signals that are described in named views."""

import math
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_consistent_length, column_or_1d
from sklearn.utils.validation import check_is_fitted

from skpointmachine.base import SignalInputMixin
from skpointmachine.classification.examples import Examples
from skpointmachine.classification.extents import class_limits, extents_of
from skpointmachine.classification.held_out import fit_temperature, held_out_folds
from skpointmachine.classification.unknown import (
    answer_unknown,
    choose_unknown_label,
    unknown_threshold,
)
from skpointmachine.errors import counting_rows_as
from skpointmachine.kernels.kernel_ridge import KernelRidge
from skpointmachine.kernels.outlier_factor import as_float32
from skpointmachine.labels import weighted_classes
from skpointmachine.named_views import NamedViewsMixin, Views
from skpointmachine.parameters import check_integer, check_real
from skpointmachine.progress import with_progress
from skpointmachine.signals import CHUNK, Signals

N_FOR_VIEWS = 48  # the views learn only axes and rough scales, for which a sample will do
N_FOR_TEMPERATURE = 64  # held-out signals, after which no further fold is worth a fit
FEW_REFERENCES = 20
RULE_SHARE = 0.1  # of a class's examples: fewer may just be wrongly labelled
LEAST_ALPHA = 1e-5  # below it, float32 distances may leave the kernel without an inverse
SHARPNESS = 100.0  # brings the scores into the range of log-likelihoods


class ViewClassifier(NamedViewsMixin, SignalInputMixin, ClassifierMixin, BaseEstimator):
    """Name a signal's class from its likeness to labelled examples, across several views.

    Each column of each view is weighted by its variance between the classes over that within them.
    Kernel ridge regression on the weighted city-block distance then scores each class. It needs
    few examples, and a class may have several shapes. All classes are taken as equally likely,
    whatever their share of the training set. Nothing is random.

    Parameters
    ----------
    views : list of (str, transformer)
        Each transformer is given a list of ``(channels, T)`` arrays, and returns a row per signal.
        It is fitted without labels, on a sample of about 48 signals across the classes. As in
        `FeatureUnion`, ``set_params`` reaches a view by its name, and ``"drop"`` leaves it out.
    prepare : transformer, optional
        From signals to signals, before all else.
    rule : estimator, optional
        Its ``predict`` gives -1 for a signal that is plainly faulty. Such a signal is unknown,
        unless over a tenth of its likeliest class's examples break the rule too.
    alpha : float, default=0.005
        The ridge penalty. Raise it if some labels may be wrong.
    gamma : float, default=0.25
        How fast likeness falls with distance, which is about 1 between two training signals.
    unknown_rate : float in (0, 1), optional
        The share of signals of trained classes that ``predict`` may call unknown. It holds for
        signals like the references. With None, only gross signals are unknown.
    max_distance : float or None, default=1.5
        A signal is unknown if it differs from its nearest reference by more than so many standard
        deviations of all the references, on average over the columns and views. A few references
        understate the spread, so for ``n`` of them the limit is ``1 + 20 / n`` times this.
    max_excess : float, optional
        A signal is unknown if its length or its running level lies beyond all examples of its
        likeliest class by more than this share. A class of few examples gets more room.
    unknown_label : str or int, optional
        The answer for a signal unlike every class. By default it has the labels' own type:
        "unknown" for text and -1 for numbers.
    max_references : int, default=2048
        Beyond so many distinct signals the largest classes are thinned, which keeps the cost
        linear in the size of the training set.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The trained classes, without ``unknown_label_``.
    views_ : list of transformer
        The fitted views.
    view_names_ : list of str
        Their names.
    reference_rows_ : ndarray of int
        The training rows that were kept as references.
    ridge_ : dict
        The columns' weights, the references and their coefficients.
    may_break_rule_ : ndarray of bool of shape (n_classes,)
        The classes that a signal which breaks `rule` can be given.
    temperature_ : float
        Divisor of the scores in ``predict_proba``, fitted on held-out folds.
    unknown_label_ : str or int
        The unknown answer in use.
    distance_limit_ : float
        The limit that follows from `max_distance`.
    limits_ : ndarray of shape (2, n_classes, 2) or None
        The lowest and the highest log length and log level that follow from `max_excess`.
    unknown_threshold_ : float
        The doubt above which a signal is unknown. Infinite when `unknown_rate` is None.

    Examples
    --------
    >>> from sklearn.preprocessing import FunctionTransformer
    >>> peaks = FunctionTransformer(lambda signals: [each.max(axis=1) for each in signals])
    >>> X, y = [[1, 2], [1, 3, 1], [1, 8], [9, 1, 1]], ["low", "low", "high", "high"]
    >>> ViewClassifier([("peaks", peaks)]).fit(X, y).predict([[7, 7], [2], [500]]).tolist()
    ['high', 'low', 'unknown']
    """

    limits_: np.ndarray | None = None  # a model file need not have any

    def __init__(
        self,
        views: Views | None = None,
        *,
        prepare: Any = None,
        rule: Any = None,
        alpha: float = 0.005,
        gamma: float = 0.25,
        unknown_rate: float | None = None,
        max_distance: float | None = 1.5,
        max_excess: float | None = None,
        unknown_label: str | int | None = None,
        max_references: int = 2048,
    ) -> None:
        self.views = views
        self.prepare = prepare
        self.rule = rule
        self.alpha = alpha
        self.gamma = gamma
        self.unknown_rate = unknown_rate
        self.max_distance = max_distance
        self.max_excess = max_excess
        self.unknown_label = unknown_label
        self.max_references = max_references

    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Self:
        """Learn the classes, and calibrate on held-out folds.

        Parameters
        ----------
        X : signals
            Of shape ``(n, T)`` or ``(n, channels, T)``, or a list of signals of any lengths.
        y : array-like of shape (n,)
            Classes.
        groups : array-like of shape (n,), optional
            Signals of one group, such as one machine, are held out together. Left apart, they make
            the probabilities too sure and the unknown answer too frequent on a new group.
        sample_weight : array-like of shape (n,), optional
            A weight of 2 counts a signal twice, and 0 leaves it out. The classes stay equally
            likely, and ``unknown_rate`` stays a share of the distinct signals.

        Returns
        -------
        self
            The fitted classifier.
        """
        signals = self._check_input(X, reset=True)
        kept, self.classes_, classes, weights = weighted_classes(signals.lengths, y, sample_weight)
        check_consistent_length(signals.lengths, groups)
        self.unknown_label_ = choose_unknown_label(self.classes_, self.unknown_label)
        signals = signals if len(kept) == len(signals) else signals[kept]

        distinct = Examples.of(signals, classes, weights).thinned(self.max_references).rows
        with counting_rows_as(kept[distinct]):
            self.prepare_ = self._fit_part("prepare", signals[distinct])
        with counting_rows_as(kept):
            signals = self._prepared(signals)
        examples = Examples.of(signals, classes, weights).thinned(self.max_references)
        self.reference_rows_ = kept[examples.rows]
        self._fit_rule(signals[examples.rows], examples.classes)
        self.limits_ = None
        if self.max_excess is not None:
            extents = extents_of(signals[examples.rows])
            self.limits_ = class_limits(extents, examples.classes, self.max_excess)
        sample = examples.thinned(N_FOR_VIEWS).rows
        with counting_rows_as(kept[sample]):
            self._fit_views(signals[sample])
        with counting_rows_as(self.reference_rows_):
            table, starts = self._table(signals[examples.rows])
        ridge = self._learn(table, starts, examples)
        self.ridge_ = ridge._asdict()
        self.distance_limit_ = (self.max_distance or math.inf) * (1 + FEW_REFERENCES / len(table))
        units = None if groups is None else column_or_1d(groups)[self.reference_rows_]
        self._calibrate(ridge, examples, units)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Name each signal's class.

        Parameters
        ----------
        X : signals
            Of the kind given to ``fit``.

        Returns
        -------
        ndarray of shape (n,)
            The likeliest of ``classes_``, or ``unknown_label_`` for a signal that is beyond
            ``distance_limit_``, ``limits_`` or ``unknown_threshold_``, or that breaks `rule`.
        """
        return self.predict_with_proba(X)[0]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Give each trained class's probability, supposing that it is one of them.

        Parameters
        ----------
        X : signals
            Of the kind given to ``fit``.

        Returns
        -------
        ndarray of shape (n, n_classes)
            Rows that sum to 1, with columns in the order of ``classes_``.
        """
        return self.predict_with_proba(X)[1]

    def predict_with_proba(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """Do what `predict` and `predict_proba` do, in the time of one.

        Parameters
        ----------
        X : signals
            Of the kind given to ``fit``.

        Returns
        -------
        labels : ndarray of shape (n,)
            As from `predict`.
        probabilities : ndarray of shape (n, n_classes)
            As from `predict_proba`.
        """
        check_is_fitted(self, "temperature_")
        signals, parts = self._check_input(X), []
        for start in with_progress(range(0, len(signals), CHUNK), "Classifying"):
            with counting_rows_as(range(start, start + CHUNK)):
                parts.append(self._judge(self._prepared(signals[start : start + CHUNK])))
        scores, is_unknown = map(np.concatenate, zip(*parts, strict=True))
        labels = answer_unknown(
            self.classes_[scores.argmax(axis=1)], is_unknown, self.unknown_label_
        )
        return labels, softmax(scores / self.temperature_, axis=1)

    def _check_parameters(self) -> None:
        self._check_views()
        check_real("alpha", self.alpha, LEAST_ALPHA)
        check_real("gamma", self.gamma, 0, strict=True)
        if self.unknown_rate is not None:
            check_real("unknown_rate", self.unknown_rate, 0, 1, strict=True)
        if self.max_distance is not None:
            check_real("max_distance", self.max_distance, 0, strict=True)
        if self.max_excess is not None:
            check_real("max_excess", self.max_excess)
        check_integer("max_references", self.max_references, 2)

    def _fit_rule(self, signals: Signals, classes: np.ndarray) -> None:
        self.rule_ = self._fit_part("rule", signals)
        shares = np.bincount(classes, self._breaks_rule(signals)) / np.bincount(classes)
        self.may_break_rule_ = shares > RULE_SHARE

    def _table(self, signals: Signals) -> tuple[np.ndarray, np.ndarray]:
        """Return the views side by side, and the first column of each."""
        tables = [as_float32(table) for table in self._describe(signals)]
        starts = np.cumsum([0] + [table.shape[1] for table in tables[:-1]])
        return np.ascontiguousarray(np.hstack(tables)), starts

    def _learn(self, table: np.ndarray, starts: np.ndarray, examples: Examples) -> KernelRidge:
        _, classes, weights = examples
        return KernelRidge.fit(table, classes, weights, starts, alpha=self.alpha, gamma=self.gamma)

    def _calibrate(self, ridge: KernelRidge, examples: Examples, groups: Any) -> None:
        """Set the temperature and the threshold. Each fold weighs the columns anew."""
        table, n_classes = ridge.references, len(self.classes_)
        scores, doubts = np.zeros((len(table), n_classes)), np.zeros(len(table))
        tested = np.zeros(len(table), bool)
        units = np.arange(len(table)) if groups is None else groups
        for rows in filter(len, held_out_folds(examples.classes, units)):
            rest = np.delete(np.arange(len(table)), rows)
            fitted = self._learn(table[rest], ridge.view_starts, examples.take(rest))
            scores[rows], doubts[rows], _ = fitted.evaluate(table[rows])
            tested[rows] = True
            is_enough = groups is None and tested.sum() >= N_FOR_TEMPERATURE
            if is_enough and self.unknown_rate is None:
                break

        _, classes, weights = examples.take(tested)
        temperature = fit_temperature(SHARPNESS * scores[tested], classes, weights)
        self.temperature_ = temperature / SHARPNESS if tested.any() else 1.0
        self.unknown_threshold_ = math.inf
        if self.unknown_rate is not None:
            self.unknown_threshold_ = unknown_threshold(doubts[tested], self.unknown_rate)

    def _judge(self, signals: Signals) -> tuple[np.ndarray, np.ndarray]:
        """Return the classes' scores, and which signals are unknown."""
        scores, doubts, distances = KernelRidge(**self.ridge_).evaluate(self._table(signals)[0])
        best, is_beyond = scores.argmax(axis=1), np.zeros(len(signals), bool)
        if self.limits_ is not None:
            (low, high), extents = self.limits_[:, best], extents_of(signals)
            is_beyond = ((extents < low) | (extents > high)).any(axis=1)
        # A signal that breaks the rule, as a dead one does, may have any length and level.
        is_unknown = np.where(self._breaks_rule(signals), ~self.may_break_rule_[best], is_beyond)
        is_unknown |= (doubts > self.unknown_threshold_) | (distances > self.distance_limit_)
        return scores, is_unknown
