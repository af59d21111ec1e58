"""Where a throw departs from the healthy throws that are most like it."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from skpointmachine.current.views import CurveShape
from skpointmachine.kernels.neighbours import nearest
from skpointmachine.kernels.outlier_factor import as_float32
from skpointmachine.parameters import check_integer
from skpointmachine.records import bounds_of
from skpointmachine.signals import Batch, check_signals

JITTER = 3  # samples: an edge that comes one sample early or late is no deviation


@dataclass(frozen=True)
class Explanation:
    """One throw beside the healthy ones that are most like it."""

    curve: np.ndarray
    """The throw, of shape ``(channels, T)``."""
    nearest: np.ndarray
    """The nearest healthy curve, of shape ``(channels, T_nearest)``."""
    nearest_id: Any
    """Its row in the training set, or the id that it was given."""
    deviation: np.ndarray
    """How far each sample lies outside the healthy band, in tolerances. Of shape ``(channels,
    max(T, T_nearest))``; after its end, a curve counts as zero current."""

    @property
    def channel(self) -> int:
        """The channel of the largest deviation."""
        return int(self.deviation.max(axis=1).argmax())

    @property
    def sample(self) -> int:
        """The sample of the largest deviation."""
        return int(self.deviation.max(axis=0).argmax())

    @property
    def marked(self) -> np.ndarray:
        """Mask of the samples whose deviation is at least a third of the largest."""
        return self.deviation > self.deviation.max() / 3

    def spans(self, channel: int) -> np.ndarray:
        """Return the ``(start, stop)`` of each run of marked samples in a channel."""
        edges = np.diff(self.marked[channel], prepend=False, append=False)
        return np.flatnonzero(edges).reshape(-1, 2)


class CurveExplainer(BaseEstimator):
    """Compare throws with healthy curves, sample by sample, whichever detector flagged them.

    The band is the range of the nearest healthy curves. The tolerance is the channel's usual
    spread plus half the band's width, so the start-up surge, which always varies, counts little.

    Parameters
    ----------
    n_neighbors : int, default=10
        Healthy curves that make the band.

    Examples
    --------
    >>> from skpointmachine.datasets import make_current_curves
    >>> X, _ = make_current_curves(100, 0, random_state=0)
    >>> X[0, 60] += 1.0
    >>> CurveExplainer().fit(X[1:]).explain(X[:1])[0].sample
    60
    """

    def __init__(self, n_neighbors: int = 10) -> None:
        self.n_neighbors = n_neighbors

    def fit(self, X: Any, y: Any = None, ids: Any = None) -> Self:
        """Keep the healthy curves `X`; `ids` names them, by default by their rows."""
        check_integer("n_neighbors", self.n_neighbors)
        signals = check_signals(X)
        self.samples_ = np.concatenate([batch.samples for batch in signals.batches()], axis=1)
        self.bounds_ = bounds_of(signals.lengths)
        self.ids_ = np.arange(len(signals)) if ids is None else np.array(ids)
        self.shape_ = CurveShape().fit(signals)
        return self

    def explain(self, X: Any) -> list[Explanation]:
        """Return an `Explanation` for each curve."""
        check_is_fitted(self)
        signals = check_signals(X, len(self.samples_))
        healthy = Batch(self.samples_, self.bounds_).split()
        queries, references = (
            as_float32(self.shape_.transform(curves)) for curves in (signals, healthy)
        )
        found = nearest(queries, references, min(self.n_neighbors + 1, len(healthy)))
        explanations = []
        for curve, rows in zip(signals, found, strict=True):
            is_itself = len(rows) > 1 and np.array_equal(curve, healthy[rows[0]])
            rows = rows[int(is_itself) :][: self.n_neighbors]
            deviation = self._deviation(curve, [healthy[row] for row in rows])
            closest = healthy[rows[0]].copy()
            explanations.append(Explanation(curve, closest, self.ids_[rows[0]], deviation))
        return explanations

    def _deviation(self, curve: np.ndarray, healthy: list[np.ndarray]) -> np.ndarray:
        length = max(curve.shape[1], healthy[0].shape[1])
        aligned = np.zeros((1 + len(healthy), len(curve), length))
        for row, samples in zip(aligned, [curve, *healthy], strict=True):
            row[:, : samples.shape[1]] = samples[:, :length]
        low = minimum_filter1d(aligned[1:].min(axis=0), JITTER)
        high = maximum_filter1d(aligned[1:].max(axis=0), JITTER)
        outside = np.maximum(np.maximum(low - aligned[0], aligned[0] - high), 0)
        return outside / (self.shape_.spread_ + (high - low) / 2)
