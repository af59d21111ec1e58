"""Curves of one length, for networks that need it."""

from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from skpointmachine.base import SignalTransformer
from skpointmachine.kernels.curve_views import on_grid
from skpointmachine.kernels.dense import unit_range
from skpointmachine.parameters import check_choice, check_integer
from skpointmachine.signals import Signals


class FixedLength(SignalTransformer):
    """Pad each curve with zeros, or cut it, to one length.

    Maps signals to ``(n, channels * length)``, or to ``(n, channels, length)`` without `flatten`.

    Parameters
    ----------
    length : int, optional
        By default the longest training curve, but at most twice the median.
    scale : bool, default=True
        Scale each channel's training range to [0, 1]. Padding stands for zero current.
    flatten : bool, default=True
        Join the channels into one row, for a step that takes a table. Use False before a step
        that takes signals, such as `SegmentBlender`, which would take the row for one channel.

    Examples
    --------
    >>> FixedLength(3, scale=False).fit_transform([[1, 2], [3, 4, 5, 6]])
    array([[1., 2., 0.],
           [3., 4., 5.]])
    >>> FixedLength(90, flatten=False).fit_transform(np.ones((5, 3, 100))).shape
    (5, 3, 90)
    """

    def __init__(
        self, length: int | None = None, *, scale: bool = True, flatten: bool = True
    ) -> None:
        self.length = length
        self.scale = scale
        self.flatten = flatten

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the length and the scaling.

        Parameters
        ----------
        X : signals
            Of shape ``(n, T)`` or ``(n, channels, T)``, or a list of curves of any lengths.
        y : None
            Ignored.

        Returns
        -------
        self
            The fitted step.
        """
        signals = self._check_input(X, reset=True)
        self.length_ = self.length or usual_length(signals)
        self.low_, self.span_ = channel_range(signals)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Pad or cut each curve.

        Parameters
        ----------
        X : signals
            Of shape ``(n, T)`` or ``(n, channels, T)``, or a list of curves of any lengths.

        Returns
        -------
        ndarray of shape (n, channels * length) or (n, channels, length)
            The first if `flatten` is set.
        """
        check_is_fitted(self)
        signals = self._check_input(X)
        curves = signals.tabulate(lambda batch: on_grid(*batch, self.length_, 1, False))
        if self.scale:
            curves -= self.low_
            curves /= self.span_
        return curves.reshape(len(curves), -1) if self.flatten else curves

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Name the columns.

        Parameters
        ----------
        input_features : array-like of str, optional
            The names of the input channels.

        Returns
        -------
        ndarray of shape (n_columns,)
            Names such as ``channel0_sample0``, or without `flatten` those of the channels.
        """
        channels, samples = self._channel_names(input_features), range(self.length_)
        if not self.flatten:
            return np.array(channels, object)
        return np.array([f"{name}_sample{t}" for name in channels for t in samples], object)

    def _check_parameters(self) -> None:
        if self.length is not None:
            check_integer("length", self.length)
        check_choice("scale", self.scale, (True, False))
        check_choice("flatten", self.flatten, (True, False))


def usual_length(signals: Signals) -> int:
    """Return the longest length, capped so that one runaway curve does not size the network."""
    return int(min(signals.lengths.max(), 2 * np.median(signals.lengths)))


def channel_range(signals: Signals) -> tuple[np.ndarray, np.ndarray]:
    """Return each channel's lowest value and span, as columns."""
    extremes = np.array([(x.min(axis=1), x.max(axis=1)) for x, _ in signals.batches()])[..., None]
    low = extremes.min(axis=(0, 1))
    return low, unit_range(low, extremes.max(axis=(0, 1)))
