"""The recommended detector, for any kind of signal."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from skpointmachine.base import SignalInputMixin
from skpointmachine.detection.alarms import AlarmDetector
from skpointmachine.detection.clumps import panel_without_clumps
from skpointmachine.detection.panel import COMBINATIONS, panel_scores, view_deviations
from skpointmachine.detection.training_set import TrainingSet
from skpointmachine.errors import counting_rows_as
from skpointmachine.kernels.fingerprints import fingerprints
from skpointmachine.kernels.outlier_factor import as_float32
from skpointmachine.named_views import NamedViewsMixin, Views, given_to
from skpointmachine.parameters import check_choice, check_integer, check_known_healthy
from skpointmachine.signals import Signals

# A small k hides clumps of faults, and a large one hides small healthy groups.
NEIGHBOUR_SHARES = (0.03, 0.2, 0.25)
RULE_PENALTY = 100.0  # far beyond any threshold


class ViewDetector(NamedViewsMixin, SignalInputMixin, AlarmDetector):
    """Flag the signals that stand out from their neighbours, across several views of them.

    Each view gets a local outlier factor at several k. Their mean log is scaled by its spread over
    the training signals. The score is minus a blend of that over the views: about 0 for a healthy
    signal. Gross faults are left out of the references, and a group of 12% or more that lies apart
    counts as a kind of its own. Nothing is random.

    Parameters
    ----------
    views : list of (str, transformer)
        Each transformer is given a list of ``(channels, T)`` arrays, and returns a row per signal,
        in columns on one scale. As in `FeatureUnion`, ``set_params`` reaches a view by its name,
        and ``"drop"`` leaves it out.
    prepare : transformer, optional
        From signals to signals, before all else.
    rule : estimator, optional
        What is a fault however common it is. It has ``fit(X, known_healthy=)``, and ``predict``
        gives -1 for a signal that breaks it.
    explainer : estimator, optional
        It has ``fit(X, ids=)`` for the unflagged references, and ``explain(X)``.
    n_neighbors : int, float or list of those, optional
        Each k of the outlier factors; below 1, a share of the references. By default 0.03, 0.2
        and 0.25.
    combine : {"blend", "mean", "worst"}, default="blend"
        "blend" is the mean of the views' arcsinh, plus half of what the worst view exceeds 4 by.
        "mean" is their plain mean, and "worst" is the worst view alone.
    false_alarm_rate : float, optional
        As in `LOFDetector`.
    max_contamination : float, default=0.3
        As in `LOFDetector`. Signals that break the rule are set aside on top of this.
    max_references : int, default=1024
        A larger training set is sampled, which keeps the cost linear in its size.

    Attributes
    ----------
    views_ : list of transformer
        The fitted views.
    view_names_ : list of str
        Their names.
    n_neighbors_ : int or list of int
        The k in use. The other attributes are those of `AlarmDetector`.

    Examples
    --------
    >>> from sklearn.preprocessing import FunctionTransformer
    >>> peaks = FunctionTransformer(lambda signals: [each.max(axis=1) for each in signals])
    >>> X = np.random.default_rng(0).normal(size=(200, 50))
    >>> ViewDetector([("peaks", peaks)]).fit(X[1:]).predict([X[0], 5 * X[0]])
    array([ 1, -1])
    """

    def __init__(
        self,
        views: Views | None = None,
        *,
        prepare: Any = None,
        rule: Any = None,
        explainer: Any = None,
        n_neighbors: float | Sequence[float] | None = None,
        combine: str = "blend",
        false_alarm_rate: float | None = None,
        max_contamination: float = 0.3,
        max_references: int = 1024,
    ) -> None:
        self.views = views
        self.prepare = prepare
        self.rule = rule
        self.explainer = explainer
        self.n_neighbors = n_neighbors
        self.combine = combine
        self.false_alarm_rate = false_alarm_rate
        self.max_contamination = max_contamination
        self.max_references = max_references

    def fit(self, X: Any, y: Any = None, known_healthy: Any = None) -> Self:
        """Learn what usual signals look like.

        Parameters
        ----------
        X : signals
            Of shape ``(n, T)`` or ``(n, channels, T)``, or a list of signals of any lengths. It
            may hold unlabelled faults.
        y : None
            Ignored.
        known_healthy : array-like of bool of shape (n,), optional
            Signals that are never set aside. They and their like raise no alarm.

        Returns
        -------
        self
            The fitted detector.
        """
        given = self._check_input(X, reset=True)
        known = check_known_healthy(known_healthy, len(given))
        self.prepare_ = self._fit_part("prepare", given)
        signals = self._prepared(given)
        self.rule_ = self._fit_part("rule", signals, known_healthy=known)
        self.rule_penalty_ = RULE_PENALTY
        failed = self._breaks_rule(signals)
        training = TrainingSet.of(signals.tabulate(lambda b: fingerprints(*b)), known, failed)
        self._settle_rate(training)

        rows = training.references(self.max_references)
        with counting_rows_as(rows):
            self._fit_views(signals[rows])
            tables = self._tables(signals[rows])
        is_known = training.is_known_healthy[training.owner[rows]]
        self.panel_, kept, scores = panel_without_clumps(
            tables, is_known, self._wanted_neighbours(), self.combine, self.max_contamination
        )
        rows, sizes = rows[kept], self.panel_["views"][0]["sizes"].tolist()
        self.n_neighbors_ = sizes if len(sizes) > 1 else sizes[0]
        scores -= self.rule_penalty_ * failed[rows]
        scores, held_out = self._held_out_scores(signals, training, rows, scores)
        held_out += self.rule_penalty_ * failed[training.distinct]  # the rule is no part of a rate
        self._calibrate(signals, training, scores, held_out)

        unflagged = rows[self.training_scores_[rows] >= self.offset_]
        rows = np.sort(unflagged if len(unflagged) else rows)
        self.explainer_ = self._fit_part("explainer", given[rows], ids=rows)
        return self

    def view_scores(self, X: Any) -> np.ndarray:
        """Score each signal in each view on its own.

        Parameters
        ----------
        X : signals
            Of the kind given to ``fit``.

        Returns
        -------
        ndarray of shape (n, n_views)
            Higher is healthier, with columns in the order of ``view_names_``.
        """
        check_is_fitted(self)
        return -view_deviations(self.panel_, self._tables(self._validated(X))).T

    def explain(self, X: Any) -> list[Any]:
        """Say how each signal departs from the unflagged training signals most like it.

        Parameters
        ----------
        X : signals
            Of the kind given to ``fit``.

        Returns
        -------
        list
            The explainer's account of each signal, with the ``view`` in which it scores worst.
        """
        check_is_fitted(self)
        if self.explainer_ is None:
            raise ValueError("This detector has no explainer; fit it with explainer=.")
        signals = self._check_input(X)
        explained = self.explainer_.explain(given_to(self.explainer_, signals))
        views = np.array(self.view_names_, object)[self.view_scores(signals).argmin(axis=1)]
        views[self._breaks_rule(self._prepared(signals))] = "rule"
        return [replace(each, view=view) for each, view in zip(explained, views, strict=True)]

    def _check_parameters(self) -> None:
        AlarmDetector._check_parameters(self)
        self._check_views()
        for k in self._wanted_neighbours() or [None]:
            if not (isinstance(k, float) and 0 < k < 1):
                check_integer("n_neighbors", k)
        check_choice("combine", self.combine, COMBINATIONS)
        check_integer("max_references", self.max_references, 2)

    def _wanted_neighbours(self) -> list[Any]:
        wanted = NEIGHBOUR_SHARES if self.n_neighbors is None else self.n_neighbors
        return np.atleast_1d(np.array(wanted, object)).tolist()

    def _validated(self, X: Any) -> Signals:
        return self._prepared(self._check_input(X))

    def _tables(self, X: Signals) -> list[np.ndarray]:
        return [as_float32(table) for table in self._describe(X)]

    def _compare(self, X: Signals, without_copies: bool) -> np.ndarray:
        scores = panel_scores(self.panel_, self._tables(X), without_copies)
        return scores - self.rule_penalty_ * self._breaks_rule(X)
