"""A network's layer in NumPy terms, so that scoring needs no Keras."""

import numpy as np

from skpointmachine.kernels.jit import exact_kernel


@exact_kernel
def affine(inputs: np.ndarray, weights: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """Return ``inputs @ weights + bias``. Unlike BLAS, it rounds a row alike in every batch."""
    outputs = np.empty((len(inputs), len(bias)))
    for row in range(len(inputs)):
        for j in range(len(bias)):
            outputs[row, j] = bias[j]
        for i in range(len(weights)):
            value = inputs[row, i]
            for j in range(len(bias)):
                outputs[row, j] += value * weights[i, j]
    return outputs


def unit_range(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Return the divisor that maps `low` to `high` onto [0, 1], in any unit, even if they meet."""
    return np.where(high > low, high - low, np.where(high != 0, np.abs(high), 1.0))
