"""Curves of one length, for networks that need it."""

from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from skpointmachine.base import SignalTransformer
from skpointmachine.kernels.dense import unit_range
from skpointmachine.parameters import check_choice, check_integer
from skpointmachine.signals import Signals


class FixedLength(SignalTransformer):
    """Pad each curve with zeros or cut it, and join its channels into one row.

    Maps signals to ``(n, channels * length)``.

    Parameters
    ----------
    length : int, optional
        By default the longest training curve, but at most twice the median.
    scale : bool, default=True
        Scale each channel's training range to [0, 1]. Padding stands for zero current.

    Examples
    --------
    >>> FixedLength(3, scale=False).fit_transform([[1, 2], [3, 4, 5, 6]])
    array([[1., 2., 0.],
           [3., 4., 5.]])
    """

    def __init__(self, length: int | None = None, *, scale: bool = True) -> None:
        self.length = length
        self.scale = scale

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the length and the scaling."""
        signals = self._check_input(X, reset=True)
        self.n_channels_in_ = signals.n_channels
        self.length_ = self.length or usual_length(signals)
        self.low_, self.span_ = channel_range(signals)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Return a row per curve."""
        check_is_fitted(self)
        signals = self._check_input(X)
        curves = np.zeros((len(signals), signals.n_channels, self.length_))
        for curve, signal in zip(curves, signals, strict=True):
            curve[:, : signal.shape[1]] = signal[:, : self.length_]
        if self.scale:
            curves -= self.low_
            curves /= self.span_
        return curves.reshape(len(curves), -1)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return names such as ``channel0_sample0``."""
        channels, samples = self._channel_names(input_features), range(self.length_)
        return np.array([f"{name}_sample{t}" for name in channels for t in samples], object)

    def _check_parameters(self) -> None:
        if self.length is not None:
            check_integer("length", self.length)
        check_choice("scale", self.scale, (True, False))


def usual_length(signals: Signals) -> int:
    """Return the longest length, capped so that one runaway curve does not size the network."""
    return int(min(signals.lengths.max(), 2 * np.median(signals.lengths)))


def channel_range(signals: Signals) -> tuple[np.ndarray, np.ndarray]:
    """Return each channel's lowest value and span, as columns."""
    extremes = np.array([(x.min(axis=1), x.max(axis=1)) for x, _ in signals.batches()])[..., None]
    low = extremes.min(axis=(0, 1))
    return low, unit_range(low, extremes.max(axis=(0, 1)))
