"""Handcrafted features of the four phases of a throw."""

from typing import Any

import numpy as np

from skpointmachine.base import SignalTransformer, StatelessMixin
from skpointmachine.kernels.phase_features import FEATURE_NAMES, phase_features


class HandcraftedFeatures(StatelessMixin, SignalTransformer):
    """Describe each channel as a whole, and in its start-up, unlocking, switching and locking.

    Maps signals to ``(n, channels * 48)``: for the whole curve and each phase the length, mean,
    standard deviation, minimum, maximum, RMS, slope and roughness, then eight figures of the
    curve's shape. The motor counts as running while the current is above half its median.

    Examples
    --------
    >>> HandcraftedFeatures().fit_transform([[0, 5, 2, 2, 2, 2, 0.5, 0]]).shape
    (1, 48)
    """

    def transform(self, X: Any) -> np.ndarray:
        """Return a row per curve."""
        signals = self._check_input(X)
        features = signals.tabulate(lambda batch: phase_features(*batch))
        return features.reshape(len(signals), -1)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return names such as ``channel0_switching_mean``."""
        channels = self._channel_names(input_features)
        return np.array([f"{c}_{name}" for c in channels for name in FEATURE_NAMES], object)
