"""How long and how strong the signals of each class can be.

A classifier weighs only what tells its classes apart. If none of them is cut short, it hardly looks
at the length, and would call half a healthy signal healthy.
"""

import numpy as np

from skpointmachine.kernels.throw_span import running_levels
from skpointmachine.signals import Signals

DOUBT = 10  # times the mean step between a class's examples: how far it may go on beyond them
TINY = 1e-300


def extents_of(signals: Signals) -> np.ndarray:
    """Return ``(n, 2)``: the log of each signal's length, and of its running level."""
    levels = signals.tabulate(lambda batch: running_levels(*batch)[:, :, 0].mean(axis=1))
    return np.log(np.column_stack([signals.lengths, levels + TINY]))


def class_limits(extents: np.ndarray, classes: np.ndarray, tolerance: float) -> np.ndarray:
    """Return ``(2, n_classes, 2)``: the lowest and the highest extents that each class admits."""
    sizes = np.bincount(classes)
    members = [extents[classes == number] for number in range(len(sizes))]
    low, high = np.array([(each.min(axis=0), each.max(axis=0)) for each in members]).swapaxes(0, 1)
    # A few examples can agree by chance, so a class is taken to vary no less than most do.
    spans = np.maximum(high - low, np.median(high - low, axis=0))
    steps = spans / np.maximum(sizes - 1, 1)[:, None]
    steps[sizes == 1] = np.inf
    margins = np.log1p(tolerance) + DOUBT * steps
    return np.array([low - margins, high + margins])
