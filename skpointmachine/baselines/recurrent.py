"""The GRU sequence-to-sequence autoencoder."""

import math
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from skpointmachine._networks.architectures import RecurrentAutoencoder
from skpointmachine._networks.engines import recurrent_encoder
from skpointmachine._networks.training import Schedule, in_blocks, train
from skpointmachine.base import SignalTransformer
from skpointmachine.baselines.fixed_length import channel_range, usual_length
from skpointmachine.parameters import Seed, as_generator, check_integer
from skpointmachine.signals import Signals

STEP_MULTIPLE = 8  # step counts are rounded up to this, so that folds share compiled code


class GRUAutoencoder(SignalTransformer):
    """A GRU reads a curve into a code, from which a second GRU writes it back.

    Maps signals to ``(n, n_code)``. Padding is masked. Transforming needs Keras.

    Parameters
    ----------
    n_code : int, default=40
        Length of the code.
    n_units : int, default=100
        Units of each GRU.
    samples_per_step : int, default=8
        Samples read at each step. Fewer steps train that many times faster.
    length : int, optional
        Samples read; by default twice the median training length, or the longest if that is less.
    loss, learning_rate, max_epochs, batch_size, early_stopping, validation_fraction, patience, \
random_state
        As in `LocallyConnectedAutoencoder`.

    Attributes
    ----------
    weights_ : list of ndarray
        The encoder's weights.
    history_ : dict of ndarray
        ``loss`` and ``validation_loss`` per epoch.

    Examples
    --------
    >>> X = np.random.default_rng(0).random((10, 40))
    >>> GRUAutoencoder(3, n_units=4, max_epochs=1, random_state=0).fit_transform(X).shape
    (10, 3)
    """

    def __init__(
        self,
        n_code: int = 40,
        *,
        n_units: int = 100,
        samples_per_step: int = 8,
        length: int | None = None,
        loss: str = "squared",
        learning_rate: float = 3e-3,
        max_epochs: int = 150,
        batch_size: int = 32,
        early_stopping: bool = True,
        validation_fraction: float = 0.1,
        patience: int = 20,
        random_state: Seed = None,
    ) -> None:
        self.n_code = n_code
        self.n_units = n_units
        self.samples_per_step = samples_per_step
        self.length = length
        self.loss = loss
        self.learning_rate = learning_rate
        self.max_epochs = max_epochs
        self.batch_size = batch_size
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.patience = patience
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Train on the signals `X`."""
        schedule, rng = Schedule.of(self), as_generator(self.random_state)
        signals = self._check_input(X, reset=True)
        self.n_channels_in_ = signals.n_channels
        self.length_ = self.length or usual_length(signals)
        self.low_, self.span_ = channel_range(signals)
        network, frames = self._network(), self._frames(signals)
        held_out = schedule.hold_out(len(frames), rng)
        weights, self.history_ = train(network, frames, frames, held_out, schedule, rng)
        self.weights_ = weights[: network.n_encoder_weights]
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Return each curve's code."""
        check_is_fitted(self)
        network, frames = self._network(), self._frames(self._check_input(X))
        encode = recurrent_encoder(network, self.weights_)
        return in_blocks(encode, frames, network.block_size).astype(np.float64)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return ``code0``, ``code1`` and so on."""
        check_is_fitted(self)
        return np.array([f"code{unit}" for unit in range(self.n_code)], object)

    def _check_parameters(self) -> None:
        for name in ("n_code", "n_units", "samples_per_step"):
            check_integer(name, getattr(self, name))
        if self.length is not None:
            check_integer("length", self.length)

    def _network(self) -> RecurrentAutoencoder:
        frame_size = self.samples_per_step * self.n_channels_in_
        return RecurrentAutoencoder(int(frame_size), int(self.n_units), int(self.n_code))

    def _frames(self, signals: Signals) -> np.ndarray:
        """Return ``(n, steps, frame_size)``, NaN after each curve's end."""
        n_steps = STEP_MULTIPLE * math.ceil(self.length_ / self.samples_per_step / STEP_MULTIPLE)
        shape = len(signals), n_steps * self.samples_per_step, signals.n_channels
        curves = np.full(shape, np.nan, np.float32)
        for curve, signal in zip(curves, signals, strict=True):
            scaled = (signal[:, : len(curve)] - self.low_) / self.span_
            curve[: scaled.shape[1]] = scaled.T
        return curves.reshape(len(signals), n_steps, -1)
