"""The view of a throw's phases."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from skpointmachine.current.views.base import CurveView, finest_difference
from skpointmachine.kernels.curve_views import STATISTICS, part_statistics
from skpointmachine.kernels.robust import robust_spread
from skpointmachine.parameters import check_integer, check_subset
from skpointmachine.signals import Batch, Signals

MIN_DURATION_SPREAD = 0.02  # relative
MEDIAN_DEVIATIONS = 3  # twice a normal spread


class PhaseStatistics(CurveView):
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
    squash : bool, default=False
        Take the arcsinh of each column, so that one wild part does not outweigh the rest.

    Examples
    --------
    >>> PhaseStatistics(n_parts=2).fit_transform([[0, 4, 2, 2], [0, 5, 2], [0, 6, 2, 2]]).shape
    (3, 7)
    """

    def __init__(
        self,
        n_parts: int = 8,
        *,
        statistics: Sequence[str] = STATISTICS,
        duration: bool = True,
        squash: bool = False,
    ) -> None:
        self.n_parts = n_parts
        self.statistics = statistics
        self.duration = duration
        self.squash = squash

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Name the columns.

        Parameters
        ----------
        input_features : array-like of str, optional
            The names of the channels.

        Returns
        -------
        ndarray of str of shape (n_features,)
            Names such as ``channel0_level0``, then ``duration``.
        """
        names = super().get_feature_names_out(input_features)
        return np.append(names, "duration") if self.duration else names

    def _check_parameters(self) -> None:
        check_integer("n_parts", self.n_parts)
        check_subset("statistics", self.statistics, STATISTICS)

    def _measure(self, batch: Batch) -> np.ndarray:
        return self._columns(self._parts(batch), np.log(np.diff(batch.bounds)))

    def _column_names(self) -> list[str]:
        return [f"{name}{part}" for name in self.statistics for part in range(self.n_parts)]

    def _scale(self, values: np.ndarray, signals: Signals) -> np.ndarray:
        parts = signals.tabulate(self._parts)
        spread = robust_spread(parts)
        # A part that is steady by chance, or by a coarse sensor, borrows from the others.
        borrowed = np.median(spread, axis=-1, keepdims=True) / 2
        finest = finest_difference(parts[:, :, 0])[:, None, None]
        scale = np.hypot(np.hypot(spread, borrowed), finest)
        scale *= math.sqrt(signals.n_channels * self.n_parts)
        # Most throws' own scatter: a second kind of machine must not blur the duration.
        durations = np.log(signals.lengths)
        usual = MEDIAN_DEVIATIONS * np.median(np.abs(durations - np.median(durations)))
        least = max(MIN_DURATION_SPREAD, 2 / np.median(signals.lengths))
        duration_scale = max(min(robust_spread(durations), usual), least)
        return self._columns(scale[None], np.array([duration_scale]))[0]

    def _parts(self, batch: Batch) -> np.ndarray:
        return part_statistics(*batch, self.n_parts)

    def _columns(self, parts: np.ndarray, durations: np.ndarray) -> np.ndarray:
        chosen = parts[:, :, [STATISTICS.index(name) for name in self.statistics]]
        table = chosen.reshape(len(parts), -1)
        return np.column_stack([table, durations]) if self.duration else table
