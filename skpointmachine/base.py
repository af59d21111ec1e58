"""What the transformers of signals have in common."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import check_is_fitted

from skpointmachine.signals import Signals, check_signals

TASK_VALUES = 2**19  # samples handed to a worker at a time


class NonTabularOutputMixin:
    """Let ``Pipeline.set_output`` pass through a step whose output is not a table.

    The concrete class must also be declared with ``auto_wrap_output_keys=None``.
    """

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)  # spelt out for type checkers, which miss the option

    def set_output(self, *, transform: str | None = None) -> Self:
        """Do nothing: this step's output cannot be a DataFrame."""
        return self

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return no names, since the output has no columns."""
        return np.array([], dtype=object)


class SignalTransformer(TransformerMixin, BaseEstimator):
    """A transformer whose input is a collection of signals."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Validate the parameters and the signals, and remember the number of channels."""
        self.n_channels_in_ = self._check_input(X, reset=True).n_channels
        return self

    def _check_input(self, X: Any, *, reset: bool = False) -> Signals:
        self._check_parameters()
        signals = check_signals(X, None if reset else getattr(self, "n_channels_in_", None))
        self._check_lengths(signals)
        return signals

    def _channel_names(self, input_features: Any) -> list[str]:
        """Return the names that the step before gave to the channels, or number them."""
        if input_features is None or not len(input_features):
            check_is_fitted(self, "n_channels_in_")
        elif len(input_features) == getattr(self, "n_channels_in_", len(input_features)):
            return list(input_features)
        return [f"channel{channel}" for channel in range(self.n_channels_in_)]

    def _check_parameters(self) -> None:
        """Raise for a parameter that is out of range."""

    def _check_lengths(self, signals: Signals) -> None:
        """Raise for a signal that is too short."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        return tags


class StatelessMixin:
    """Declare that a transformer learns nothing, so that `PerSignal` accepts it."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.requires_fit = False
        return tags


class StatelessSignalTransformer(StatelessMixin, SignalTransformer):
    """A transformer that treats each signal on its own, in parallel through joblib.

    A subclass has an ``n_jobs`` parameter and defines ``_transform_signal``.
    """

    n_jobs: int | None
    _workers = "threads"  # the kernels release the GIL; a backend that the user chose still wins

    def transform(self, X: Any) -> np.ndarray:
        """Transform each signal; outputs of unequal length are padded with NaN."""
        signals = self._check_input(X)
        results = _map_signals(self._signal_function(), signals, self.n_jobs, self._workers)
        first = next(results)
        if len(signals) == 1:
            return first[None]
        output = np.empty((len(signals), *first.shape[:-1], self._output_width(signals, first)))
        _place(output[0], first)
        for row, result in enumerate(results, start=1):
            _place(output[row], result)
        return output

    def _transform_signal(self, signal: np.ndarray) -> np.ndarray:
        """Map one ``(channels, T)`` signal to its features, or to ``(new_channels, T)``."""
        raise NotImplementedError

    def _signal_function(self) -> Callable[[np.ndarray], np.ndarray]:
        return self._transform_signal

    def _output_width(self, signals: Signals, first: np.ndarray) -> int:
        return len(first) if first.ndim == 1 else signals.lengths.max()


@cache
def _keep_work_arrays() -> None:
    """Free one large block, never touched, which teaches glibc to keep smaller ones for reuse.

    Getting each signal's work arrays anew from the system would take a third of the time.
    """
    np.empty(30 * 2**20, np.uint8)


def _place(target: np.ndarray, result: np.ndarray) -> None:
    target[..., : result.shape[-1]] = result
    target[..., result.shape[-1] :] = np.nan


def _map_signals(
    function: Callable[[np.ndarray], np.ndarray], signals: Signals, n_jobs: int | None, workers: str
) -> Iterator[np.ndarray]:
    """Yield ``function(signal)`` in order, holding only a few tasks' signals at once."""
    _keep_work_arrays()
    n_workers = effective_n_jobs(n_jobs)
    if n_workers == 1 or len(signals) == 1:
        yield from map(function, signals)
        return
    per_batch = TASK_VALUES // int(signals.n_channels * signals.lengths.mean())
    size = max(1, min(per_batch, len(signals) // (8 * n_workers)))
    starts = range(0, len(signals), size)
    tasks = (delayed(_apply)(function, list(signals[start : start + size])) for start in starts)
    for results in Parallel(n_jobs, prefer=workers, return_as="generator")(tasks):
        yield from results


def _apply(
    function: Callable[[np.ndarray], np.ndarray], signals: list[np.ndarray]
) -> list[np.ndarray]:
    return [function(signal) for signal in signals]
