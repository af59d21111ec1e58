"""A motor or a phase that draws no current."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from skpointmachine.base import SignalInputMixin
from skpointmachine.kernels.throw_span import running_levels, usual_level
from skpointmachine.parameters import check_real
from skpointmachine.signals import Signals

USUAL_QUANTILE = 0.8  # above a majority of dead throws, and below a tenth of overloaded ones


class NoCurrentRule(SignalInputMixin, BaseEstimator):
    """Call a throw faulty if a channel draws no current, however often that happens in training.

    A channel is exempt if it draws none in most of the throws that are known to be healthy, as a
    spare input does. Nor does half the current of any such throw count as none.

    Parameters
    ----------
    threshold : float, default=0.04
        The share of the channel's usual running level up to which it counts as none.

    Attributes
    ----------
    dead_levels_ : ndarray of shape (channels,)
        That level in the signals' unit, or -1 for a channel that is exempt.

    Examples
    --------
    >>> whole, lost = [[4, 2, 2], [4, 2, 2]], [[4, 2, 2], [0, 0, 0]]
    >>> NoCurrentRule().fit([whole, lost, lost]).predict([whole, lost])
    array([ 1, -1])
    """

    def __init__(self, threshold: float = 0.04) -> None:
        self.threshold = threshold

    def fit(self, X: Any, y: Any = None, known_healthy: Any = None) -> Self:
        """Learn each channel's usual running level.

        Parameters
        ----------
        X : signals
            Of shape ``(n, T)`` or ``(n, channels, T)``, or a list of signals of any lengths.
        y : None
            Ignored.
        known_healthy : ndarray of bool of shape (n,), optional
            Throws that show which channels may be silent.

        Returns
        -------
        self
            The fitted rule.
        """
        levels = _levels(self._check_input(X, reset=True))
        usual = [usual_level(c[c > 0], USUAL_QUANTILE) if c.any() else 0.0 for c in levels.T]
        self.dead_levels_ = self.threshold * np.array(usual)
        if np.any(known_healthy):
            known = levels[known_healthy]
            is_spare = (known <= self.dead_levels_).mean(axis=0) > 0.5
            weakest = np.where(known > 0, known, np.inf).min(axis=0)
            self.dead_levels_ = np.minimum(self.dead_levels_, weakest / 2)
            self.dead_levels_[is_spare] = -1
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Apply the rule.

        Parameters
        ----------
        X : signals
            Of shape ``(n, T)`` or ``(n, channels, T)``, or a list of signals of any lengths.

        Returns
        -------
        ndarray of shape (n,)
            -1 where some channel draws no current, and +1 elsewhere.
        """
        return np.where(self._is_dead(X), -1, 1)

    def _is_dead(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return (_levels(self._check_input(X)) <= self.dead_levels_).any(axis=1)

    def _check_parameters(self) -> None:
        check_real("threshold", self.threshold, 0, 1)


def _levels(signals: Signals) -> np.ndarray:
    return signals.tabulate(lambda batch: running_levels(*batch)[:, :, 0])
