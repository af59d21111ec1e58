"""The one training loop: Adam on shuffled batches, with early stopping."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from skpointmachine._networks.architectures import Architecture
from skpointmachine._networks.engines import Weights, row_losses, start_engine
from skpointmachine.parameters import check_choice, check_integer, check_real

CHUNK_VALUES = 2**17  # per call; the shape is fixed, so that no fold or data set compiles anew
MIN_IMPROVEMENT = 0.002  # of the best validation loss


class Schedule(NamedTuple):
    """The training parameters that every network's estimator has."""

    loss: str
    learning_rate: float
    max_epochs: int
    batch_size: int
    early_stopping: bool
    validation_fraction: float
    patience: int

    @classmethod
    def of(cls, estimator: Any) -> "Schedule":
        """Read the parameters off an estimator, and check them."""
        schedule = cls(*(getattr(estimator, name) for name in cls._fields))
        check_choice("loss", schedule.loss, ("squared", "absolute"))
        check_real("learning_rate", schedule.learning_rate, strict=True)
        check_choice("early_stopping", schedule.early_stopping, (True, False))
        check_real("validation_fraction", schedule.validation_fraction, 0, 1, strict=True)
        for name in ("max_epochs", "batch_size", "patience"):
            check_integer(name, getattr(schedule, name))
        return schedule

    def hold_out(self, n_signals: int, rng: np.random.Generator) -> np.ndarray:
        """Mark the signals on which to stop early. One is always left to train on."""
        n_held = min(math.ceil(self.validation_fraction * n_signals), n_signals - 1)
        return rng.permutation(n_signals) < n_held * self.early_stopping


def train(
    architecture: Architecture,
    inputs: np.ndarray,
    targets: np.ndarray,
    held_out: np.ndarray,
    schedule: Schedule,
    rng: np.random.Generator,
    corruption: float = 0.0,
) -> tuple[Weights, dict[str, np.ndarray]]:
    """Return the weights of the best epoch, and each epoch's ``loss`` and ``validation_loss``.

    `held_out` marks the rows to validate on; `corruption` is the share of inputs to drop.
    """
    inputs, targets = np.asarray(inputs, np.float32), np.asarray(targets, np.float32)
    weights = architecture.initial_weights(rng)
    engine = start_engine(architecture, schedule.loss, float(schedule.learning_rate), weights)
    rows, check_inputs, check_targets = (
        np.flatnonzero(~held_out),
        inputs[held_out],
        targets[held_out],
    )
    losses: list[float] = []
    checks: list[float] = []
    best_epoch = 0
    for epoch in range(schedule.max_epochs):
        losses.append(
            _run_epoch(engine, inputs, targets, rows, schedule.batch_size, corruption, rng)
        )
        if not math.isfinite(losses[-1]):
            raise ValueError(f"Training diverged; lower learning_rate={schedule.learning_rate}.")
        if held_out.any():
            outputs = in_blocks(engine.forward, check_inputs, architecture.block_size)
            checks.append(float(row_losses(check_targets, outputs, schedule.loss, np).mean()))
            if epoch == 0 or checks[-1] < checks[best_epoch] * (1 - MIN_IMPROVEMENT):
                best_epoch, weights = epoch, engine.weights()
            elif epoch - best_epoch >= schedule.patience:
                break
    history = {"loss": np.array(losses), "validation_loss": np.array(checks)}
    return weights if checks else engine.weights(), history


def in_blocks(
    forward: Callable[[np.ndarray], np.ndarray], inputs: np.ndarray, size: int
) -> np.ndarray:
    """Apply `forward` to blocks of exactly `size` rows, so that it compiles for one shape."""
    outputs = [
        forward(inputs.take(np.arange(start, start + size), axis=0, mode="clip"))
        for start in range(0, len(inputs), size)
    ]
    return np.concatenate(outputs)[: len(inputs)]


def _run_epoch(
    engine: Any,
    inputs: np.ndarray,
    targets: np.ndarray,
    rows: np.ndarray,
    batch_size: int,
    corruption: float,
    rng: np.random.Generator,
) -> float:
    n_batches = math.ceil(len(rows) / batch_size)
    # The last batch is filled up from the first, which keeps every batch the same shape.
    batches = np.resize(rng.permutation(rows), (n_batches, batch_size))
    size = max(1, CHUNK_VALUES // (batch_size * inputs[0].size))
    totals = []
    for start in range(0, n_batches, size):
        chunk = batches[start : start + size]
        given, wanted = np.empty((2, size, batch_size, *inputs.shape[1:]), np.float32)
        used = given[: len(chunk)]
        inputs.take(chunk, axis=0, out=used, mode="clip")
        targets.take(chunk, axis=0, out=wanted[: len(chunk)], mode="clip")
        if corruption:
            used *= (rng.random(used.shape, np.float32) >= corruption) / np.float32(1 - corruption)
        totals.append(engine.step(given, wanted, len(chunk)))
        if len(totals) > 2:  # chunks run in the background; waiting keeps the queue short
            totals[-3] = float(totals[-3])
    return sum(map(float, totals)) / n_batches
