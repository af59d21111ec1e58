"""Weights from how common a segment's variance is, and the pooling of codes."""

import numpy as np
from scipy.special import expit

ROUND_OFF = 1e-9  # in bin widths: a variance on an edge must fall alike in every unit
FLAT = 1e-18  # variances of scaled samples that differ by less are round-off


def bin_of(variances: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Return each variance's bin among the equally spaced `edges`; the end bins are open."""
    n_bins, span = len(edges) - 1, edges[-1] - edges[0]
    position = (variances - edges[0]) * n_bins / max(span, FLAT)
    return np.clip(position + ROUND_OFF, 0, n_bins - 1).astype(np.int64)


def bin_weights(frequencies: np.ndarray, alpha: float) -> np.ndarray:
    """Return ``2 / (1 + exp(alpha * frequency))``."""
    return 2 * expit(-alpha * frequencies)


def pool(
    codes: np.ndarray, weights: np.ndarray, shares: np.ndarray, bounds: np.ndarray
) -> np.ndarray:
    """Average each signal's weighted codes; a segment counts for its share."""
    totals = np.add.reduceat(codes * (weights * shares)[:, None], bounds[:-1])
    return totals / np.add.reduceat(shares, bounds[:-1])[:, None]
