"""The view of the curve itself."""

import math

import numpy as np
from scipy.ndimage import maximum_filter1d

from skpointmachine.current.views.base import CurveView, finest_difference
from skpointmachine.kernels.curve_views import on_grid
from skpointmachine.kernels.robust import robust_spread
from skpointmachine.parameters import check_integer, check_real
from skpointmachine.signals import Batch, Signals

EDGE_WIDTH = 5  # points around a steep edge that its timing can reach


class CurveShape(CurveView):
    """The curve itself on a common time axis: sees ripple, and events at a fixed moment.

    Maps signals to ``(n, channels * n_points)``, over the median training length. Each channel is
    centred, and divided by its usual spread between curves.

    Parameters
    ----------
    max_points : int, default=512
        Longer curves are averaged in blocks down to at most this many points.
    jitter : float, default=0.3
        Timing error to allow for, in points. It widens the scale around steep edges, so that a
        motor that stops one sample late is not taken for a fault.
    hold : bool, default=False
        Continue a short curve at its last value, and not at zero current.
    squash : bool, default=True
        Take the arcsinh of each column, so that one wild point does not outweigh the rest.

    Examples
    --------
    >>> CurveShape().fit_transform([[0, 4, 2, 2], [0, 5, 2], [0, 6, 2, 2, 2]]).shape
    (3, 4)
    """

    def __init__(
        self, max_points: int = 512, *, jitter: float = 0.3, hold: bool = False, squash: bool = True
    ) -> None:
        self.max_points = max_points
        self.jitter = jitter
        self.hold = hold
        self.squash = squash

    def _check_parameters(self) -> None:
        check_integer("max_points", self.max_points)
        check_real("jitter", self.jitter)

    def _learn_axes(self, signals: Signals) -> None:
        length = int(np.median(signals.lengths))
        self.step_ = math.ceil(length / self.max_points)
        self.n_points_ = math.ceil(length / self.step_)

    def _measure(self, batch: Batch) -> np.ndarray:
        return on_grid(*batch, self.n_points_, self.step_, bool(self.hold))

    def _column_names(self) -> list[str]:
        return [f"point{t}" for t in range(self.n_points_)]

    def _scale(self, values: np.ndarray, signals: Signals) -> np.ndarray:
        usual = np.median(robust_spread(values), axis=1)
        self.spread_ = np.hypot(usual, finest_difference(values))[:, None]
        steps = np.abs(np.diff(self.centre_, prepend=self.centre_[:, :1]))
        return np.hypot(self.spread_, self.jitter * maximum_filter1d(steps, EDGE_WIDTH))
