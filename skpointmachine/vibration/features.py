"""The features of the recommended vibration method, as a transformer."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from skpointmachine.base import StatelessSignalTransformer
from skpointmachine.kernels.vibration_features import (
    MIN_LENGTH,
    VIEW_WIDTH,
    VIEWS,
    vibration_features,
)
from skpointmachine.parameters import check_subset
from skpointmachine.signals import Signals


class VibrationFeatures(StatelessSignalTransformer):
    """Describe each channel by its spectrum, its impacts and its shape over time.

    Maps signals of at least 64 samples to ``(n, channels * len(views) * 32)``, channel by channel
    and view by view. A constant offset changes nothing; level and duration stay visible. No
    sampling rate is needed, but all signals must share one.

    Parameters
    ----------
    views : list or tuple of str, default=all six
        The groups of 32 features to compute.

        - ``"spectrum"``: log power in bands that widen with frequency. Load and damage change
          which tones and resonances are excited.
        - ``"background"``: each of 32 equal bands' log power, averaged over short frames. This is
          the running noise, which one loud blow hides in the spectrum.
        - ``"impacts"``: the log spectral kurtosis of those bands, high where knocks ring.
        - ``"levels"``: log quantiles of the envelope's power, which show a short event wherever
          it falls.
        - ``"profile"``: log power in 31 equal parts of the signal, and last its log length.
        - ``"rhythm"``: the shape of the envelope spectrum, for periods from 1024 samples down to
          16. The rate of the knocks tells which part makes them.
    n_jobs : int, optional
        Signals worked on at once.

    Examples
    --------
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> throws = [rng.normal(size=3000), rng.normal(size=3500)]
    >>> VibrationFeatures().fit_transform(throws).shape
    (2, 192)
    """

    def __init__(self, *, views: Sequence[str] = VIEWS, n_jobs: int | None = None) -> None:
        self.views = views
        self.n_jobs = n_jobs

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return names such as ``channel0_spectrum0``, or ``mode0_rhythm5`` after a decomposer."""
        channels = self._channel_names(input_features)
        columns = [f"{view}{index}" for view in self.views for index in range(VIEW_WIDTH)]
        return np.array([f"{name}_{column}" for name in channels for column in columns], object)

    def _check_parameters(self) -> None:
        check_subset("views", self.views, VIEWS)
        if len(set(self.views)) < len(self.views):
            raise ValueError(f"views must name each view once; got {self.views!r}.")

    def _check_lengths(self, signals: Signals) -> None:
        signals.require_length(MIN_LENGTH, "for one frame of the spectrogram")

    def _transform_signal(self, signal: np.ndarray) -> np.ndarray:
        return np.ravel([vibration_features(channel, self.views) for channel in signal])
