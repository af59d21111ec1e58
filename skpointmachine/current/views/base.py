"""What the views of a throw share: measure, centre, scale and squash."""

from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from skpointmachine.base import SignalTransformer
from skpointmachine.kernels.robust import quantile_of, robust_spread, squashed
from skpointmachine.kernels.throw_span import running_levels
from skpointmachine.signals import Batch, Signals

RESOLUTION = 0.005  # of a channel's usual level: no difference is measured more finely than this
BORROWED_SPREAD = 0.3  # of the median column's: for one that is steady by chance or a coarse sensor
FLOOR_SHARE = 0.4  # of that resolution: added to a size before its log, so that silence is no abyss
LEAST_LOG_SCALE = 0.01


class CurveView(SignalTransformer):
    """Base of a view that measures numbers on each channel, and puts them on one robust scale.

    A subclass defines ``_measure`` and ``_column_names``.
    """

    squash: bool = True

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn each column's centre and scale.

        Parameters
        ----------
        X : signals
            Of shape ``(n, T)`` or ``(n, channels, T)``, or a list of signals of any lengths.
        y : None
            Ignored.

        Returns
        -------
        self
            The fitted view.
        """
        signals = self._check_input(X, reset=True)
        self._learn_axes(signals)
        values = signals.tabulate(self._measure)
        self.centre_ = quantile_of(values, 0.5)
        self.scale_ = self._scale(values, signals)
        self._learn_from_scaled(values)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Describe each curve.

        Parameters
        ----------
        X : signals
            Of shape ``(n, T)`` or ``(n, channels, T)``, or a list of signals of any lengths.

        Returns
        -------
        ndarray of shape (n, n_features)
            About 0 for a usual curve.
        """
        check_is_fitted(self)
        return self._check_input(X).tabulate(lambda batch: self._scaled(self._measure(batch)))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Name the columns.

        Parameters
        ----------
        input_features : array-like of str, optional
            The names of the channels.

        Returns
        -------
        ndarray of str of shape (n_features,)
            Each channel's name before each of its columns' names.
        """
        channels = self._channel_names(input_features)
        return np.array([f"{c}_{name}" for c in channels for name in self._column_names()], object)

    def _learn_axes(self, signals: Signals) -> None:
        """Learn what `_measure` needs."""

    def _measure(self, batch: Batch) -> np.ndarray:
        """Return ``(n, channels, n_columns)``."""
        raise NotImplementedError

    def _column_names(self) -> list[str]:
        raise NotImplementedError

    def _scaled(self, values: np.ndarray) -> np.ndarray:
        """Turn measurements, in place where that can be, into the table."""
        values -= self.centre_
        values /= self.scale_
        table = np.ascontiguousarray(values).reshape(len(values), -1)
        return squashed(table) if self.squash else table

    def _learn_from_scaled(self, values: np.ndarray) -> None:
        """Learn anything more from the training measurements, once the scale is known."""

    def _least_scale(self, values: np.ndarray) -> Any:
        """Return the smallest difference that counts; by default, of values in amps."""
        return finest_difference(values)[:, None]

    def _scale(self, values: np.ndarray, signals: Signals) -> np.ndarray:
        spread = robust_spread(values)
        borrowed = BORROWED_SPREAD * quantile_of(spread.T, 0.5).T[..., None]
        return np.hypot(np.hypot(spread, borrowed), self._least_scale(values))


class MagnitudeView(CurveView):
    """Base of a view of sizes, which are compared by their ratios.

    A subclass defines ``_magnitudes`` in place of ``_measure``.
    """

    def _magnitudes(self, batch: Batch) -> np.ndarray:
        """Return ``(n, channels, ...)``, in the signals' unit and never negative."""
        raise NotImplementedError

    def _learn_axes(self, signals: Signals) -> None:
        levels = signals.tabulate(lambda batch: running_levels(*batch)[:, :, :1])
        self.floor_ = FLOOR_SHARE * finest_difference(levels)[:, None]

    def _measure(self, batch: Batch) -> np.ndarray:
        sizes = self._magnitudes(batch)
        return np.log(sizes.reshape(*sizes.shape[:2], -1) + self.floor_)

    def _least_scale(self, values: np.ndarray) -> float:
        return LEAST_LOG_SCALE


def finest_difference(levels: np.ndarray) -> np.ndarray:
    """Return the smallest difference that counts in each channel of ``(n, channels, points)``."""
    highest = np.abs(levels).max(axis=2)
    usual, largest = quantile_of(highest, 0.5), highest.max(axis=0)
    return RESOLUTION * np.where(usual > 0, usual, np.where(largest > 0, largest, 1))
