"""Telling a failed sensor from a machine that has changed."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from skpointmachine.base import SignalInputMixin
from skpointmachine.kernels.vibration_sensor import GROSS, SYMPTOMS
from skpointmachine.parameters import check_known_healthy
from skpointmachine.vibration.views import analyse


class FailedSensorRule(SignalInputMixin, BaseEstimator):
    """Flag a recording that is dead, stuck, clipped, converter noise or a fragment.

    Each channel's symptoms are compared with the worst of the sound training recordings: those
    whose own symptoms are not grossly above the median. So failed recordings cannot vouch for
    each other while they are a minority, and what most recordings share is no failure.

    Attributes
    ----------
    ceilings_ : ndarray of shape (channels, 7)
        The limits of the symptoms that `VibrationFeatures` lists.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(10, 500))
    >>> X[:3] = 0
    >>> FailedSensorRule().fit(X).predict(X[2:4])
    array([-1,  1])
    """

    def fit(self, X: Any, y: Any = None, known_healthy: Any = None) -> Self:
        """Learn the limits.

        Parameters
        ----------
        X : signals
            Recordings of at least 64 samples, most of them from sound sensors.
        y : None
            Ignored.
        known_healthy : array-like of bool of shape (n,), optional
            Recordings that count as sound, whatever they look like.

        Returns
        -------
        self
            The fitted rule.
        """
        symptoms = self._symptoms(X, reset=True)
        known = check_known_healthy(known_healthy, len(symptoms))
        is_sound = (symptoms <= np.median(symptoms, axis=0) + GROSS) | known[:, None, None]
        self.ceilings_ = symptoms.max(axis=0, where=is_sound, initial=-np.inf) + GROSS
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Say which recordings come from a failed sensor.

        Parameters
        ----------
        X : signals
            Recordings of at least 64 samples.

        Returns
        -------
        ndarray of shape (n,)
            -1 if any channel has failed, and otherwise 1.
        """
        return np.where(self._is_gross(X).any(axis=(1, 2)), -1, 1)

    def problems(self, X: Any) -> list[tuple[int, str] | None]:
        """Say what is wrong with each recording.

        Parameters
        ----------
        X : signals
            Recordings of at least 64 samples.

        Returns
        -------
        list of (int, str) or None
            The channel and the most telling symptom, such as ``(0, "clipped")``.
        """
        names = list(SYMPTOMS)
        found = (np.argwhere(is_gross.T) for is_gross in self._is_gross(X))
        return [(int(at[0, 1]), names[at[0, 0]]) if len(at) else None for at in found]

    def _is_dead(self, X: Any) -> np.ndarray:
        """The other symptoms may only show another kind of machine."""
        of_death = np.isin(list(SYMPTOMS), ["stuck", "white"])
        return np.asarray(self._is_gross(X)[..., of_death].any(axis=(1, 2)))

    def _is_gross(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self._symptoms(X) > self.ceilings_

    def _symptoms(self, X: Any, *, reset: bool = False) -> np.ndarray:
        # The symptoms come with any view.
        return analyse(self._check_input(X, reset=reset), ["rhythm"]).features["symptoms"]
