"""From scores to alarms: the calibration that every detector shares."""

from typing import Any, ClassVar

import numpy as np
from sklearn.base import BaseEstimator, OutlierMixin

from skpointmachine.base import require_fitted
from skpointmachine.detection.accepted import Accepted, accept_like, raise_scores
from skpointmachine.detection.training_set import TrainingSet
from skpointmachine.errors import counting_rows_as
from skpointmachine.kernels import conformal
from skpointmachine.parameters import check_real
from skpointmachine.progress import with_progress
from skpointmachine.signals import CHUNK, thin_out

DEFAULT_RATE = 0.01
FENCE_SHARE = 0.1  # of the rate: healthy signals that the search for faults may set aside
N_USUAL = 256  # signals that show how far apart alike ones lie


class AlarmDetector(OutlierMixin, BaseEstimator):
    """What all detectors here share: a threshold and p-values from held-out scores.

    Attributes
    ----------
    false_alarm_rate_ : float
        The rate in use.
    offset_ : float
        Scores below this are flagged.
    training_scores_ : ndarray of shape (n,)
        Of each training signal, against the others.
    set_aside_ : ndarray of int
        The training rows that were taken for faults, and so had no say in the threshold.
    """

    __metadata_request__fit: ClassVar = {"known_healthy": True}

    false_alarm_rate: float | None
    max_contamination: float

    def score_samples(self, X: Any) -> np.ndarray:
        """Score each signal.

        Parameters
        ----------
        X : signals or table
            Of the kind given to ``fit``.

        Returns
        -------
        ndarray of shape (n,)
            Higher is healthier.
        """
        require_fitted(self, "offset_")
        return self._score_rows(self._validated(X))

    def decision_function(self, X: Any) -> np.ndarray:
        """Return each signal's score less the threshold.

        Parameters
        ----------
        X : signals or table
            Of the kind given to ``fit``.

        Returns
        -------
        ndarray of shape (n,)
            Negative for a flagged signal.
        """
        return self.score_samples(X) - self.offset_

    def predict(self, X: Any) -> np.ndarray:
        """Give each signal a verdict.

        Parameters
        ----------
        X : signals or table
            Of the kind given to ``fit``.

        Returns
        -------
        ndarray of shape (n,)
            +1 for a healthy signal and -1 for a flagged one.
        """
        return self._verdicts(self.score_samples(X))

    def fit_predict(self, X: Any, y: Any = None, known_healthy: Any = None) -> np.ndarray:
        """Fit, and give each training signal a verdict against the others.

        Parameters
        ----------
        X : signals or table
            As for ``fit``.
        y : None
            Ignored.
        known_healthy : array-like of bool of shape (n,), optional
            As for ``fit``.

        Returns
        -------
        ndarray of shape (n,)
            +1 for a healthy signal and -1 for a flagged one.
        """
        return self._verdicts(self.fit(X, known_healthy=known_healthy).training_scores_)

    def p_values(self, X: Any) -> np.ndarray:
        """Return, for each signal, the chance that a healthy one would score as badly.

        Parameters
        ----------
        X : signals or table
            Of the kind given to ``fit``.

        Returns
        -------
        ndarray of shape (n,)
            At most the false-alarm rate for a flagged signal.
        """
        return self.p_values_of(self.score_samples(X))

    def p_values_of(self, scores: np.ndarray) -> np.ndarray:
        """Return the p-values of scores that are at hand.

        Parameters
        ----------
        scores : ndarray of shape (n,)
            From `score_samples`.

        Returns
        -------
        ndarray of shape (n,)
            As from `p_values`.
        """
        return conformal.p_values(self.calibration_scores_, scores)

    @property
    def training_p_values_(self) -> np.ndarray:
        """The p-value of each training signal."""
        return self.p_values_of(self.training_scores_)

    @property
    def n_set_aside_(self) -> int:
        """The number of training signals that were taken for faults."""
        return len(self.set_aside_)

    def _validated(self, X: Any) -> Any:
        """Return new input in a form that can be indexed by rows."""
        raise NotImplementedError

    def _compare(self, X: Any, without_copies: bool) -> np.ndarray:
        """Score rows against the training set, leaving out one copy of each or all."""
        raise NotImplementedError

    def _tables(self, X: Any) -> list[np.ndarray]:
        """Describe rows in the tables by whose distances two of them are alike."""
        raise NotImplementedError

    def _check_parameters(self) -> None:
        if self.false_alarm_rate is not None:
            check_real("false_alarm_rate", self.false_alarm_rate, 0, 1, strict=True)
        check_real("max_contamination", self.max_contamination, 0, 0.5)

    def _verdicts(self, scores: np.ndarray) -> np.ndarray:
        return np.where(scores < self.offset_, -1, 1)

    def _score_rows(
        self, X: Any, rows: np.ndarray | None = None, *, without_copies: bool = False
    ) -> np.ndarray:
        """Score some rows, or all, a chunk at a time."""
        chosen = range(len(X)) if rows is None else rows
        scores = np.empty(len(chosen))
        for start in with_progress(range(0, len(chosen), CHUNK), "Scoring"):
            part = slice(start, start + CHUNK)
            chunk = X[part if rows is None else rows[part]]
            with counting_rows_as(chosen[part]):
                scores[part] = self._compare(chunk, without_copies)
            self._raise_accepted(chunk, scores[part], without_copies)
        return scores

    def _raise_accepted(self, X: Any, scores: np.ndarray, without_copies: bool = False) -> None:
        """Raise, in place, the scores of rows that are like one known to be healthy."""
        if self.accepted_ and len(low := np.flatnonzero(scores < self.accepted_["ceiling"])):
            tables = self._tables(X[low])
            scores[low] = raise_scores(self.accepted_, tables, scores[low], without_copies)

    def _settle_rate(self, training: TrainingSet) -> None:
        """Begin a fit: refuse a rate that is out of reach before any work is done."""
        rate, n_distinct = self.false_alarm_rate, int((~training.is_failed).sum())
        if rate is not None and n_distinct < conformal.scores_needed(rate):
            raise ValueError(
                f"false_alarm_rate={rate} needs at least {conformal.scores_needed(rate)} distinct "
                f"training curves, and there are {n_distinct}. Add curves or raise the rate."
            )
        self.false_alarm_rate_ = rate or max(DEFAULT_RATE, 1 / (n_distinct + 1))
        self.accepted_: Accepted | None = None

    def _held_out_scores(
        self, X: Any, training: TrainingSet, references: np.ndarray, reference_scores: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return each row's score, and each distinct row's without any of its copies."""
        scores = np.empty(len(X))
        scores[references] = reference_scores
        others = np.delete(np.arange(len(X)), references)
        scores[others] = self._score_rows(X, others)
        held_out = scores[training.distinct]
        repeated = training.distinct[training.is_repeated]
        held_out[training.is_repeated] = self._score_rows(X, repeated, without_copies=True)
        return scores, held_out

    def _calibrate(
        self, X: Any, training: TrainingSet, scores: np.ndarray, held_out: np.ndarray
    ) -> None:
        """Set faults aside, accept the oddities known to be healthy, and take the threshold."""
        rate = self.false_alarm_rate_
        sound = np.flatnonzero(~training.is_failed)
        is_odd = training.is_failed.copy()
        fence = min(DEFAULT_RATE, rate) * FENCE_SHARE
        is_odd[sound[conformal.find_faults(held_out[sound], self.max_contamination, fence)]] = True
        self.training_scores_ = scores
        if training.is_known_healthy.any():
            self._accept_known(X, training, held_out, is_odd)
        is_set_aside = is_odd & ~training.is_known_healthy
        self.set_aside_ = np.flatnonzero(is_set_aside[training.owner])
        self.calibration_scores_ = conformal.calibration_scores(held_out[~is_set_aside], rate)
        self.offset_ = conformal.threshold(self.calibration_scores_, rate)

    def _accept_known(
        self, X: Any, training: TrainingSet, held_out: np.ndarray, is_odd: np.ndarray
    ) -> None:
        """Lift the known rows that score low to just above any threshold that can follow."""
        usual = conformal.calibration_scores(held_out[~is_odd], self.false_alarm_rate_)
        ceiling = conformal.threshold(usual, 2 * self.false_alarm_rate_)
        lowest = np.minimum(held_out, self.training_scores_[training.distinct])
        is_example = training.is_known_healthy & (lowest < ceiling)
        if not is_example.any():
            return
        examples = X[training.distinct[is_example]]
        self.accepted_ = accept_like(
            self._tables(examples),
            is_odd[is_example],
            self._tables(X[thin_out(training.distinct[~is_odd], N_USUAL)]),
            ceiling,
            stretch=float(usual[-1] - ceiling) or 1.0,
        )
        self._raise_accepted(X, self.training_scores_)
        # An example counts in the threshold as the other examples see it; a lone one, as it is.
        if len(examples) > 1:
            lifted = held_out[is_example]
            self._raise_accepted(examples, lifted, without_copies=True)
            held_out[is_example] = lifted
