"""One model per machine or direction."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from sklearn import get_config
from sklearn.base import BaseEstimator, MetaEstimatorMixin, clone, is_classifier
from sklearn.utils import Tags, get_tags
from sklearn.utils.metadata_routing import MetadataRouter, MethodMapping, process_routing
from sklearn.utils.metaestimators import available_if
from sklearn.utils.parallel import delayed
from sklearn.utils.validation import check_is_fitted

from skpointmachine.base import SignalInputMixin
from skpointmachine.compose.groups import group_table, in_fitted_order, members, with_groups
from skpointmachine.compose.subsets import for_last_step, steps_of, take
from skpointmachine.errors import counting_rows_as
from skpointmachine.kernels.conformal import scores_needed
from skpointmachine.parallel import in_parallel
from skpointmachine.parameters import check_integer
from skpointmachine.progress import with_progress
from skpointmachine.signals import check_signals
from skpointmachine.steps import before_last_step, call_through, last_step


def _wrapped_has(method: str) -> Callable[["PerGroup"], bool]:
    return lambda self: hasattr(last_step(self.estimator), method)


class PerGroup(MetaEstimatorMixin, BaseEstimator):
    """Fit a copy of a detector or classifier to each group, and a pooled one to all signals.

    Every method takes ``groups``, a value per signal. The pooled model answers for a group that is
    new, missing or small. A group is small below `min_group_size`, below what an explicit
    ``false_alarm_rate`` or ``unknown_rate`` needs, or with fewer than two examples of any class.
    It also answers for a group most of whose signals it finds dead, with no current or from a dead
    sensor, since a model of their own would learn that as normal.

    Parameters
    ----------
    estimator : estimator or Pipeline
        The model to copy.
    by : str or list of str, optional
        Take the groups from these columns or index levels of a DataFrame `X`. They then reach
        the model through any tool, also one that passes nothing but `X` to ``predict``.
    min_group_size : int, default=30
        The fewest signals that give a group a model of its own.
    n_jobs : int, optional
        Groups fitted at once.

    Attributes
    ----------
    estimators_ : dict
        The model of each group that has its own. With several columns, the keys are tuples.
    pooled_ : estimator
        The model of all signals.

    Examples
    --------
    >>> from skpointmachine import make_current_detector
    >>> from skpointmachine.datasets import make_current_curves
    >>> X, _ = make_current_curves(200, 0, random_state=0)
    >>> X[100:] *= 1.5
    >>> model = PerGroup(make_current_detector()).fit(X, groups=["light"] * 100 + ["heavy"] * 100)
    >>> model.predict(X[[0, 0]], groups=["light", "heavy"])
    array([ 1, -1])
    """

    __metadata_request__fit: ClassVar = {"groups": True}
    __metadata_request__predict = __metadata_request__predict_proba = __metadata_request__fit
    __metadata_request__decision_function = __metadata_request__score = __metadata_request__fit

    def __init__(
        self, estimator: Any, *, by: Any = None, min_group_size: int = 30, n_jobs: int | None = None
    ) -> None:
        self.estimator = estimator
        self.by = by
        self.min_group_size = min_group_size
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None, groups: Any = None, **params: Any) -> Self:
        """Fit the models.

        Parameters
        ----------
        X : signals
            As the estimator takes them.
        y : array-like of shape (n,), optional
            Labels, for a classifier.
        groups : array-like of shape (n,) or (n, n_columns), optional
            The group of each signal, unless `by` names it: a value, a tuple or a table's row.
        **params : array-like of shape (n,)
            For the estimator's ``fit``, such as ``known_healthy`` or ``sample_weight``. In a
            pipeline they go to the last step, unless they name one, as in ``classify__groups``.

        Returns
        -------
        self
            The fitted model.
        """
        check_integer("min_group_size", self.min_group_size, 2)
        X, table = with_groups(X, groups, self.by, takes_signals=_takes_signals(self.estimator))
        if get_config()["enable_metadata_routing"]:
            params = process_routing(self, "fit", **params).estimator.fit
        else:
            params = for_last_step(self.estimator, params)
        self.pooled_ = clone(self.estimator).fit(X, y, **params)
        self.group_columns_ = table.columns.tolist()
        if is_classifier(self.estimator):
            self.classes_ = self.pooled_.classes_
            y = np.asarray(y)
        if isinstance(steps_of(self.estimator)[0], SignalInputMixin):
            X = check_signals(X)
        is_dead = _are_dead(self.pooled_, X, len(table))
        own = {
            group: rows
            for group, rows in members(table).items()
            if self._is_large(rows, y) and is_dead[rows].mean() <= 0.5
        }
        fits = (
            delayed(_fit_group)(
                clone(self.estimator),
                group,
                rows,
                take(X, rows),
                take(y, rows),
                {name: take(values, rows) for name, values in params.items()},
            )
            for group, rows in own.items()
        )
        models = with_progress(in_parallel(fits, self.n_jobs), "Groups", len(own))
        self.estimators_ = dict(zip(own, models, strict=True))
        self.training_rows_ = own
        return self

    @property
    def n_features_in_(self) -> int:
        """The pooled model's, if it takes a table."""
        return self.pooled_.n_features_in_

    @property
    def training_scores_(self) -> np.ndarray:
        """Each training signal's score from the detector that answers for it."""
        scores = last_step(self.pooled_).training_scores_.copy()
        for group, rows in self.training_rows_.items():
            scores[rows] = last_step(self.estimators_[group]).training_scores_
        return scores

    @property
    def set_aside_(self) -> np.ndarray:
        """The rows of the whole training set that the detector which answers for them set aside."""
        pooled = last_step(self.pooled_)
        is_set_aside = np.zeros(len(pooled.training_scores_), bool)
        is_set_aside[pooled.set_aside_] = True
        for group, rows in self.training_rows_.items():
            is_set_aside[rows] = False
            is_set_aside[rows[last_step(self.estimators_[group]).set_aside_]] = True
        return np.flatnonzero(is_set_aside)

    @property
    def n_set_aside_(self) -> int:
        """The number of rows in `set_aside_`."""
        return len(self.set_aside_)

    def fit_predict(self, X: Any, y: Any = None, groups: Any = None, **params: Any) -> np.ndarray:
        """Fit, and predict the same signals.

        Parameters
        ----------
        X : signals
            As the estimator takes them.
        y : array-like of shape (n,), optional
            Labels, for a classifier.
        groups : array-like of shape (n,) or (n, n_columns), optional
            The group of each signal, unless `by` names it: a value, a tuple or a table's row.
        **params : array-like of shape (n,)
            For the estimator's ``fit``, such as ``known_healthy`` or ``sample_weight``. In a
            pipeline they go to the last step, unless they name one, as in ``classify__groups``.

        Returns
        -------
        ndarray of shape (n,)
            A verdict or a class per signal.
        """
        return self.fit(X, y, groups, **params).predict(X, groups)

    def predict(self, X: Any, groups: Any = None) -> np.ndarray:
        """Return the prediction of each signal's model.

        Parameters
        ----------
        X : signals
            As the estimator takes them.
        groups : array-like of shape (n,) or (n, n_columns), optional
            The group of each signal, unless `by` names it.

        Returns
        -------
        ndarray of shape (n,)
            A verdict or a class per signal.
        """
        return self._gather("predict", X, groups)

    @available_if(_wrapped_has("predict_proba"))
    def predict_proba(self, X: Any, groups: Any = None) -> np.ndarray:
        """Return the class probabilities from each signal's model.

        Parameters
        ----------
        X : signals
            As the estimator takes them.
        groups : array-like of shape (n,) or (n, n_columns), optional
            The group of each signal, unless `by` names it.

        Returns
        -------
        ndarray of shape (n, n_classes)
            In the order of ``classes_``.
        """
        return self._gather("predict_proba", X, groups)

    @available_if(_wrapped_has("score_samples"))
    def score_samples(self, X: Any, groups: Any = None) -> np.ndarray:
        """Return the score from each signal's model.

        Parameters
        ----------
        X : signals
            As the estimator takes them.
        groups : array-like of shape (n,) or (n, n_columns), optional
            The group of each signal, unless `by` names it.

        Returns
        -------
        ndarray of shape (n,)
            Higher for healthier.
        """
        return self._gather("score_samples", X, groups)

    @available_if(_wrapped_has("decision_function"))
    def decision_function(self, X: Any, groups: Any = None) -> np.ndarray:
        """Return the decision value from each signal's model.

        Parameters
        ----------
        X : signals
            As the estimator takes them.
        groups : array-like of shape (n,) or (n, n_columns), optional
            The group of each signal, unless `by` names it.

        Returns
        -------
        ndarray of shape (n,) or (n, n_classes)
            For a detector, negative where a signal is flagged.
        """
        return self._gather("decision_function", X, groups)

    @available_if(_wrapped_has("p_values"))
    def p_values(self, X: Any, groups: Any = None) -> np.ndarray:
        """Return the p-value from each signal's model.

        Parameters
        ----------
        X : signals
            As the estimator takes them.
        groups : array-like of shape (n,) or (n, n_columns), optional
            The group of each signal, unless `by` names it.

        Returns
        -------
        ndarray of shape (n,)
            The chance that a healthy signal of the group would score as badly.
        """
        return self._gather("p_values", X, groups)

    @available_if(lambda self: is_classifier(self.estimator))
    def score(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> float:
        """Return the accuracy.

        Parameters
        ----------
        X : signals
            As the estimator takes them.
        y : array-like of shape (n,)
            The true classes.
        groups : array-like of shape (n,) or (n, n_columns), optional
            The group of each signal, unless `by` names it.
        sample_weight : array-like of shape (n,), optional
            The weight of each signal.

        Returns
        -------
        float
            The share of right answers.
        """
        from sklearn.metrics import accuracy_score  # slow to import, and rarely needed

        return accuracy_score(y, self.predict(X, groups), sample_weight=sample_weight)

    @available_if(_wrapped_has("explain"))
    def explain(self, X: Any, groups: Any = None) -> list[Any]:
        """Return the explanation from each signal's model.

        Parameters
        ----------
        X : signals
            As the estimator takes them.
        groups : array-like of shape (n,) or (n, n_columns), optional
            The group of each signal, unless `by` names it.

        Returns
        -------
        list of length n
            Their ``nearest_id`` counts rows of the whole training set.
        """
        return list(self._gather("explain", X, groups))

    def assign(self, groups: Any) -> list[tuple[Any, np.ndarray]]:
        """Return each model that answers for some of the signals, with the positions of those.

        Parameters
        ----------
        groups : array-like of shape (n,) or (n, n_columns)
            The group of each signal.

        Returns
        -------
        list of (estimator, ndarray)
            The pooled model comes last, if it has any signals.
        """
        return [(model, rows) for model, rows, _ in self._shares(group_table(groups))]

    def get_metadata_routing(self) -> MetadataRouter:
        """Return how metadata reaches the estimator. ``groups`` stays here.

        Returns
        -------
        MetadataRouter
            For scikit-learn's routers.
        """
        to_fit = MethodMapping().add(caller="fit", callee="fit")
        router = MetadataRouter(owner=type(self).__name__).add_self_request(self)
        return router.add(estimator=self.estimator, method_mapping=to_fit)

    def _shares(self, table: Any) -> list[tuple[Any, np.ndarray, np.ndarray | None]]:
        """Return each model, the rows that it answers for, and its training rows unless all."""
        check_is_fitted(self)
        table = in_fitted_order(table, getattr(self, "group_columns_", table.columns.tolist()))
        shares, is_pooled = [], np.ones(len(table), bool)
        for group, rows in members(table).items():
            if group in self.estimators_:
                shares.append((self.estimators_[group], rows, self.training_rows_[group]))
                is_pooled[rows] = False
        pooled = (self.pooled_, np.flatnonzero(is_pooled), None)
        return [*shares, pooled] if is_pooled.any() else [*shares]

    def _is_large(self, rows: np.ndarray, y: Any) -> bool:
        names = ("false_alarm_rate", "unknown_rate")
        rates = [getattr(last_step(self.estimator), name, None) for name in names]
        if len(rows) < max([self.min_group_size, *(scores_needed(rate) for rate in rates if rate)]):
            return False
        if not is_classifier(self.estimator):
            return True
        return all((y[rows] == label).sum() >= 2 for label in self.classes_)

    def _gather(self, method: str, X: Any, groups: Any) -> np.ndarray:
        X, table = with_groups(X, groups, self.by, takes_signals=_takes_signals(self.estimator))
        shares = self._shares(table)
        if isinstance(first := steps_of(self.pooled_)[0], SignalInputMixin):
            X = first._check_input(X)  # here, so that a batch in another unit is warned of once
        parts = []
        for model, rows, training_rows in with_progress(shares, "Groups"):
            with counting_rows_as(rows):
                part = call_through(model, method, take(X, rows))
            if method == "explain" and training_rows is not None:
                part = [replace(e, nearest_id=training_rows[e.nearest_id]) for e in part]
            parts.append(part)
        return np.concatenate(parts)[np.argsort(np.concatenate([rows for _, rows, _ in shares]))]

    def __sklearn_tags__(self) -> Tags:
        return replace(get_tags(self.estimator), transformer_tags=None)


def _takes_signals(model: Any) -> bool:
    first = steps_of(model)[0]
    return isinstance(first, SignalInputMixin) or any(
        isinstance(part, SignalInputMixin) for part in first.get_params().values()
    )


def _are_dead(pooled: Any, X: Any, n_signals: int) -> np.ndarray:
    """Mark the training signals that the pooled detector has set aside for showing no life."""
    detector, is_dead = last_step(pooled), np.zeros(n_signals, bool)
    can_tell = hasattr(getattr(detector, "rule_", None), "_is_dead")
    if can_tell and len(getattr(detector, "set_aside_", ())):
        suspects = before_last_step(pooled, take(X, detector.set_aside_))
        is_dead[detector.set_aside_] = detector.rule_._is_dead(suspects)
    return is_dead


def _fit_group(
    model: Any, group: Any, rows: np.ndarray, X: Any, y: Any, params: dict[str, Any]
) -> Any:
    try:
        with counting_rows_as(rows):
            return model.fit(X, y, **params)
    except ValueError as error:
        error.add_note(f"This arose in the group {group!r}.")
        raise
