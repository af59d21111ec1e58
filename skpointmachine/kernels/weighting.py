"""Weights from how common a segment's variance is, and the pooling of codes."""

import numpy as np
from scipy.special import expit

from skpointmachine.kernels.jit import exact_kernel

ROUND_OFF = 1e-9  # in bin widths: a variance on an edge must fall alike in every unit
FLAT = 1e-18  # variances of scaled samples that differ by less are round-off


@exact_kernel
def bin_of(variances: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Return each variance's bin among the equally spaced `edges`; the end bins are open."""
    n_bins, span = len(edges) - 1, max(edges[-1] - edges[0], FLAT)
    bins = np.empty(len(variances), np.int64)
    for i, variance in enumerate(variances):
        bins[i] = min(max((variance - edges[0]) * n_bins / span + ROUND_OFF, 0), n_bins - 1)
    return bins


def bin_weights(frequencies: np.ndarray, alpha: float) -> np.ndarray:
    """Return ``2 / (1 + exp(alpha * frequency))``."""
    return 2 * expit(-alpha * frequencies)


@exact_kernel
def pool(
    codes: np.ndarray, weights: np.ndarray, shares: np.ndarray, bounds: np.ndarray
) -> np.ndarray:
    """Average each signal's weighted codes; a segment counts for its share."""
    pooled = np.zeros((len(bounds) - 1, codes.shape[1]))
    for signal in range(len(pooled)):
        n_segments = shares[bounds[signal] : bounds[signal + 1]].sum()
        for segment in range(bounds[signal], bounds[signal + 1]):
            factor = weights[segment] * shares[segment] / n_segments
            for unit in range(codes.shape[1]):
                pooled[signal, unit] += factor * codes[segment, unit]
    return pooled


@exact_kernel
def mean_variance(segments: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """Return the mean over channels of the variance of ``segments / spans``."""
    variances = np.zeros(len(segments))
    for i, segment in enumerate(segments):
        for channel, samples in enumerate(segment):
            variances[i] += samples.var() / spans[channel, 0] ** 2 / len(segment)
    return variances
