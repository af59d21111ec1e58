"""A false-alarm rate for anyone's detector."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import MetaEstimatorMixin, clone
from sklearn.neighbors import LocalOutlierFactor
from sklearn.utils import Tags, _safe_indexing

from skpointmachine.containers import one_row_per_signal
from skpointmachine.detection.alarms import AlarmDetector
from skpointmachine.detection.training_set import TrainingSet
from skpointmachine.kernels.curve_views import on_grid
from skpointmachine.kernels.fingerprints import fingerprints
from skpointmachine.kernels.robust import robust_spread
from skpointmachine.parameters import check_integer, check_known_healthy
from skpointmachine.progress import with_progress
from skpointmachine.signals import CHUNK, check_signals
from skpointmachine.steps import before_last_step, healthiness, last_step


@dataclass(frozen=True)
class _Rows:
    """The user's own container, so that column names reach the estimator, and each row's hash."""

    X: Any
    keys: np.ndarray

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, rows: slice | np.ndarray) -> "_Rows":
        return _Rows(_safe_indexing(self.X, np.arange(len(self))[rows]), self.keys[rows])


class CalibratedDetector(MetaEstimatorMixin, AlarmDetector):
    """Give any scikit-learn or pyod detector a false-alarm rate and p-values.

    A copy of the detector is fitted without each fold, and scores that fold. The threshold comes
    from those held-out scores. A new row gets the mean score of the copies, and a training row
    keeps its held-out score. Exact repeats share a fold.

    Parameters
    ----------
    estimator : estimator or Pipeline
        It has ``score_samples`` or ``decision_function``, higher for more usual rows. A pyod
        detector's opposite sign is turned round.
    false_alarm_rate : float, optional
        As in `LOFDetector`.
    max_contamination : float, default=0.3
        As in `LOFDetector`.
    n_folds : int, default=5
        Copies to fit.

    Attributes
    ----------
    estimators_ : list of estimator
        The fitted copies. The other attributes are those of `AlarmDetector`.

    Examples
    --------
    >>> from sklearn.svm import OneClassSVM
    >>> X = np.random.default_rng(0).normal(size=(200, 2))
    >>> model = CalibratedDetector(OneClassSVM(), false_alarm_rate=0.05).fit(X)
    >>> model.predict([[0, 0], [9, 9]])
    array([ 1, -1])
    """

    def __init__(
        self,
        estimator: Any,
        *,
        false_alarm_rate: float | None = None,
        max_contamination: float = 0.3,
        n_folds: int = 5,
    ) -> None:
        self.estimator = estimator
        self.false_alarm_rate = false_alarm_rate
        self.max_contamination = max_contamination
        self.n_folds = n_folds

    def fit(self, X: Any, y: Any = None, known_healthy: Any = None) -> Self:
        """Fit the copies, and calibrate on what each has not seen.

        Parameters
        ----------
        X : signals or table
            Numbers, in any form that the estimator takes. It may hold unlabelled faults.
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
        rows = self._validated(X)
        training = TrainingSet.of(rows.keys, check_known_healthy(known_healthy, len(rows)))
        if len(training.distinct) < 2:
            raise ValueError("All rows of X are the same, so none can be held out.")
        self._settle_rate(training)
        scores, folds = np.empty(len(rows)), training.owner % self.n_folds
        self.estimators_ = []
        for fold in with_progress(np.unique(folds), "Folds"):
            self.estimators_.append(self._unfitted().fit(rows[folds != fold].X))
            scores[folds == fold] = healthiness(self.estimators_[-1], rows[folds == fold].X)
        self.fingerprints_ = rows.keys[training.distinct]
        self.held_out_scores_ = scores[training.distinct]
        if training.is_known_healthy.any():
            self._learn_likeness(rows[training.references(CHUNK)])
        self._calibrate(rows, training, scores, self.held_out_scores_.copy())
        return self

    @property
    def n_features_in_(self) -> int:
        """The estimator's, if it takes a table."""
        return self.estimators_[0].n_features_in_

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_integer("n_folds", self.n_folds, 2)
        detector = self._unfitted()
        if not hasattr(detector, "score_samples") and not hasattr(detector, "decision_function"):
            raise ValueError(
                f"estimator must have score_samples or decision_function; got {self.estimator!r}."
            )

    def _unfitted(self) -> Any:
        copy = clone(self.estimator)
        if isinstance(last_step(copy), LocalOutlierFactor):
            last_step(copy).set_params(novelty=True)  # or it scores no new row
        return copy

    def _validated(self, X: Any) -> _Rows:
        keys = check_signals(X).tabulate(lambda batch: fingerprints(*batch))
        return _Rows(one_row_per_signal(X if hasattr(X, "__getitem__") else np.asarray(X)), keys)

    def _compare(self, X: _Rows, without_copies: bool) -> np.ndarray:
        scores = np.mean([healthiness(model, X.X) for model in self.estimators_], axis=0)
        places = self.fingerprints_[:-1].searchsorted(X.keys)
        return np.where(self.fingerprints_[places] == X.keys, self.held_out_scores_[places], scores)

    def _learn_likeness(self, X: _Rows) -> None:
        """Rows are alike by what the last step is given, each column in its own spread."""
        lengths = check_signals(before_last_step(self.estimators_[0], X.X)).lengths
        self.width_, self.scale_ = int(np.median(lengths)), np.ones(1)
        [table] = self._tables(X)
        spread = robust_spread(table)
        self.scale_ = np.where(spread > 0, spread, spread.max() or 1.0)

    def _tables(self, X: _Rows) -> list[np.ndarray]:
        given = check_signals(before_last_step(self.estimators_[0], X.X))
        grid = given.tabulate(lambda batch: on_grid(*batch, self.width_, 1))
        return [grid.reshape(len(X), -1) / self.scale_]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        return tags
