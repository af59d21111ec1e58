"""Two descriptions of a throw, each on a scale learnt from the training curves."""

import math
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.ndimage import maximum_filter1d
from sklearn.utils.validation import check_is_fitted

from skpointmachine.base import SignalTransformer
from skpointmachine.kernels.curve_views import STATISTICS, on_grid, part_statistics, robust_spread
from skpointmachine.parameters import check_integer, check_real, check_subset
from skpointmachine.signals import Batch

RESOLUTION = 0.005  # of a channel's usual level: no difference is measured more finely than this
EDGE_WIDTH = 5  # points around a steep edge that its timing can reach
MIN_DURATION_SPREAD = 0.02  # relative; one sample more or less must not raise an alarm


class CurveShape(SignalTransformer):
    """The curve itself on a common time axis: sees ripple, and events at a fixed moment.

    Maps signals to ``(n, channels * n_points)``, over the median training length. A shorter curve
    holds its last value. Each channel is centred, and divided by its usual spread between curves.

    Parameters
    ----------
    max_points : int, default=512
        Longer curves are averaged in blocks down to at most this many points.
    jitter : float, default=0.3
        Timing error to allow for, in points. It widens the scale around steep edges, so that a
        motor that stops one sample late is not taken for a fault.

    Examples
    --------
    >>> CurveShape().fit_transform([[0, 4, 2, 2], [0, 5, 2], [0, 6, 2, 2, 2]]).shape
    (3, 4)
    """

    def __init__(self, max_points: int = 512, *, jitter: float = 0.3) -> None:
        self.max_points = max_points
        self.jitter = jitter

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the time axis and the scale."""
        signals = self._check_input(X, reset=True)
        self.n_channels_in_ = signals.n_channels
        length = int(np.median(signals.lengths))
        self.step_ = math.ceil(length / self.max_points)
        self.n_points_ = math.ceil(length / self.step_)
        grid = signals.tabulate(self._on_grid)
        self.centre_ = np.median(grid, axis=0)
        usual = np.median(robust_spread(grid), axis=1)
        self.spread_ = np.hypot(usual, finest_difference(grid))[:, None]
        steps = np.abs(np.diff(self.centre_, prepend=self.centre_[:, :1]))
        self.scale_ = np.hypot(self.spread_, self.jitter * maximum_filter1d(steps, EDGE_WIDTH))
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Return a row per curve."""
        check_is_fitted(self)

        def describe(batch: Batch) -> np.ndarray:
            grid = self._on_grid(batch)
            grid -= self.centre_
            return np.divide(grid, self.scale_, out=grid)

        grid = self._check_input(X).tabulate(describe)
        return grid.reshape(len(grid), -1)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return names such as ``channel0_point0``."""
        channels = self._channel_names(input_features)
        return np.array([f"{c}_point{t}" for c in channels for t in range(self.n_points_)], object)

    def _check_parameters(self) -> None:
        check_integer("max_points", self.max_points)
        check_real("jitter", self.jitter)

    def _on_grid(self, batch: Batch) -> np.ndarray:
        return on_grid(*batch, self.n_points_, self.step_)


class PhaseStatistics(SignalTransformer):
    """Level, roughness and peak in equal parts of the throw, and its duration.

    Maps signals to ``(n, channels * len(statistics) * n_parts + duration)``. The parts stretch
    with the throw, so they follow its phases. Each column is centred and robustly scaled, and
    each statistic weighs as much as the duration.

    Parameters
    ----------
    n_parts : int, default=8
        Parts of equal length.
    statistics : sequence of {"level", "roughness", "peak"}, default=all
        The mean (friction, a lost phase), the mean step between samples (sticking, bad
        contacts) and the maximum (arcs, blows).
    duration : bool, default=True
        End with the log of the length. Nothing else sees a slow throw whose recording stops
        when the motor does.

    Examples
    --------
    >>> PhaseStatistics(n_parts=2).fit_transform([[0, 4, 2, 2], [0, 5, 2], [0, 6, 2, 2]]).shape
    (3, 7)
    """

    def __init__(
        self, n_parts: int = 8, *, statistics: Sequence[str] = STATISTICS, duration: bool = True
    ) -> None:
        self.n_parts = n_parts
        self.statistics = statistics
        self.duration = duration

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn each column's centre and scale."""
        signals = self._check_input(X, reset=True)
        self.n_channels_in_ = signals.n_channels
        parts, durations = signals.tabulate(self._parts), np.log(signals.lengths)
        spread = robust_spread(parts)
        # A part that is steady by chance, or by a coarse sensor, borrows from the others.
        borrowed = np.median(spread, axis=-1, keepdims=True) / 2
        scale = np.hypot(
            np.hypot(spread, borrowed), finest_difference(parts[:, :, 0])[:, None, None]
        )
        scale *= math.sqrt(signals.n_channels * self.n_parts)
        two_samples = 2 / np.median(signals.lengths)
        duration_scale = max(robust_spread(durations), MIN_DURATION_SPREAD, two_samples)
        self.centre_ = np.median(self._columns(parts, durations), axis=0)
        self.scale_ = self._columns(scale[None], np.array([duration_scale]))[0]
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Return a row per curve."""
        check_is_fitted(self)

        def describe(batch: Batch) -> np.ndarray:
            columns = self._columns(self._parts(batch), np.log(np.diff(batch.bounds)))
            return (columns - self.centre_) / self.scale_

        return self._check_input(X).tabulate(describe)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return names such as ``channel0_level0``, then ``duration``."""
        columns = [f"{name}{part}" for name in self.statistics for part in range(self.n_parts)]
        names = [f"{c}_{column}" for c in self._channel_names(input_features) for column in columns]
        return np.array(names + ["duration"] * self.duration, object)

    def _check_parameters(self) -> None:
        check_integer("n_parts", self.n_parts)
        check_subset("statistics", self.statistics, STATISTICS)

    def _parts(self, batch: Batch) -> np.ndarray:
        return part_statistics(*batch, self.n_parts)

    def _columns(self, parts: np.ndarray, durations: np.ndarray) -> np.ndarray:
        chosen = parts[:, :, [STATISTICS.index(name) for name in self.statistics]]
        table = chosen.reshape(len(parts), -1)
        return np.column_stack([table, durations]) if self.duration else table


def finest_difference(levels: np.ndarray) -> np.ndarray:
    """Return the smallest difference that counts in each channel of ``(n, channels, points)``."""
    highest = np.abs(levels).max(axis=2)
    usual, largest = np.median(highest, axis=0), highest.max(axis=0)
    return RESOLUTION * np.where(usual > 0, usual, np.where(largest > 0, largest, 1))
