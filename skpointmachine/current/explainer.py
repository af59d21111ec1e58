"""Finding the healthy throws that are most like a given one."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from skpointmachine.base import SignalInputMixin
from skpointmachine.current.departures import compare_aligned
from skpointmachine.current.explanation import Explanation, delayed
from skpointmachine.current.idle import IdleTrimmer
from skpointmachine.current.views import CurveShape
from skpointmachine.kernels.neighbours import nearest
from skpointmachine.kernels.outlier_factor import as_float32
from skpointmachine.named_views import fresh_copy
from skpointmachine.parameters import check_integer
from skpointmachine.progress import with_progress
from skpointmachine.records import bounds_of
from skpointmachine.signals import Batch, Signals, check_signals


class CurveExplainer(SignalInputMixin, BaseEstimator):
    """Compare throws with healthy curves, whichever detector flagged them.

    The band is the range of the nearest healthy curves, moved to start when the throw does. Each
    sample is held against it, and so is the running median, which shows a level that is slightly
    but steadily off. The tolerance grows with the band's width, so the start-up surge, which
    always varies, counts little.

    Parameters
    ----------
    n_neighbors : int, default=10
        Healthy curves that make the band.
    prepare : IdleTrimmer or "drop", optional
        What finds the start of a throw; by default an `IdleTrimmer`.

    Examples
    --------
    >>> from skpointmachine.datasets import make_current_curves
    >>> X, _ = make_current_curves(100, 0, random_state=0)
    >>> X[0, 60] += 1.0
    >>> CurveExplainer().fit(X[1:]).explain(X[:1])[0].reason
    'a spike at sample 60'
    """

    def __init__(self, n_neighbors: int = 10, *, prepare: Any = None) -> None:
        self.n_neighbors = n_neighbors
        self.prepare = prepare

    def fit(self, X: Any, y: Any = None, ids: Any = None) -> Self:
        """Keep the healthy curves.

        Parameters
        ----------
        X : signals
            Of shape ``(n, T)`` or ``(n, channels, T)``, or a list of signals of any lengths.
        y : None
            Ignored.
        ids : array-like of shape (n,), optional
            Their names; by default their rows.

        Returns
        -------
        self
            The fitted explainer.
        """
        signals = self._check_input(X, reset=True)
        self.samples_ = np.concatenate([batch.samples for batch in signals.batches()], axis=1)
        self.bounds_ = bounds_of(signals.lengths)
        self.ids_ = np.arange(len(signals)) if ids is None else np.array(ids)
        trimmer = self.prepare or IdleTrimmer()
        self.prepare_ = None if trimmer == "drop" else fresh_copy(trimmer).fit(signals)
        self.shape_ = fresh_copy(CurveShape()).fit(self._throws(signals)[0])
        return self

    def explain(self, X: Any) -> list[Explanation]:
        """Say how each curve departs from the healthy ones.

        Parameters
        ----------
        X : signals
            Of shape ``(n, T)`` or ``(n, channels, T)``, or a list of signals of any lengths.

        Returns
        -------
        list of Explanation
            One for each curve.
        """
        check_is_fitted(self)
        signals, healthy = self._check_input(X), Batch(self.samples_, self.bounds_).split()
        throws, spans = self._throws(signals)
        healthy_throws, healthy_spans = self._throws(check_signals(healthy))
        queries, references = (
            as_float32(self.shape_.transform(x)) for x in (throws, healthy_throws)
        )
        found = nearest(queries, references, min(self.n_neighbors + 1, len(healthy)))
        explanations = []
        work = zip(signals, spans, found, strict=True)
        for curve, span, rows in with_progress(work, "Explaining", len(signals)):
            is_itself = len(rows) > 1 and np.array_equal(curve, healthy[rows[0]])
            rows = rows[int(is_itself) :][: self.n_neighbors]
            delays = span[0] - healthy_spans[rows, 0]
            length = max(curve.shape[1], healthy_spans[rows[0], 1] + delays[0])
            aligned = delayed([curve, *(healthy[row] for row in rows)], [0, *delays], length)
            durations = np.diff([span, *healthy_spans[rows]]).ravel()
            deviation, departures = compare_aligned(
                aligned[0], aligned[1:], durations, self.shape_.spread_
            )
            closest = healthy[rows[0]].copy(), self.ids_[rows[0]]
            explanations.append(Explanation(curve, *closest, deviation, int(delays[0]), departures))
        return explanations

    def _check_parameters(self) -> None:
        check_integer("n_neighbors", self.n_neighbors)

    def _throws(self, signals: Signals) -> tuple[Signals, np.ndarray]:
        """Return the throws without their idle time, and where each lies in its signal."""
        if self.prepare_ is None:
            return signals, np.column_stack([0 * signals.lengths, signals.lengths])
        return self.prepare_.transform(signals), self.prepare_.spans(signals)
