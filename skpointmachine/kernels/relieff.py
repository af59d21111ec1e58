"""ReliefF feature weights, in Kononenko's form."""

import numpy as np

from skpointmachine.kernels.jit import exact_kernel
from skpointmachine.kernels.neighbours import pairwise

TILE = 256
ROW_BITS = 32  # a key is a float32 distance's bits, then a row, so it sorts by both


def relieff_weights(
    table: np.ndarray,
    classes: np.ndarray,
    n_neighbors: int,
    discrete: np.ndarray,
    drawn: np.ndarray | None = None,
) -> np.ndarray:
    """Return each feature's weight.

    Parameters
    ----------
    table : ndarray of shape (n, n_features)
    classes : ndarray of shape (n,)
        Class numbers from 0, with at least two classes.
    discrete : bool ndarray of shape (n_features,)
        Features that differ by 1 or not at all.
    drawn : ndarray of int, optional
        The samples to visit; all by default.
    """
    scaled, source = _scale(table, discrete)
    # Sorting by content, within classes, makes ties between neighbours independent of row order.
    order = np.argsort(scaled.view(f"V{scaled.strides[0]}").ravel())
    order = order[np.argsort(classes[order], kind="stable")]
    scaled, classes = scaled[order], classes[order]
    sizes = np.bincount(classes)
    # One slot more than k, since among its own class a sample finds itself.
    slots = np.concatenate([[0], np.minimum(sizes, n_neighbors + 1).cumsum()])
    visited = slice(None) if drawn is None else drawn
    samples, own = scaled[visited], classes[visited]
    keys = _nearest_by_class(samples, scaled, classes, slots, symmetric=drawn is None)
    weights = _add_votes(samples, own, keys, scaled, sizes, slots, n_neighbors)
    return np.bincount(source, weights) / len(samples)


def _scale(table: np.ndarray, discrete: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return columns whose absolute differences are ReliefF's, and the feature behind each."""
    continuous = table[:, ~discrete] if discrete.any() else table
    low = continuous.min(axis=0)
    span = continuous.max(axis=0) - low
    columns = [continuous - low]
    columns[0] /= np.where(span > 0, span, 1)
    source = [np.flatnonzero(~discrete)]
    for feature in np.flatnonzero(discrete):
        # Two different categories differ by a half in two of these columns.
        columns.append(0.5 * (table[:, [feature]] == np.unique(table[:, feature])))
        source.append(np.full(columns[-1].shape[1], feature))
    return np.ascontiguousarray(np.hstack(columns, dtype=np.float32)), np.concatenate(source)


def _nearest_by_class(
    samples: np.ndarray, scaled: np.ndarray, classes: np.ndarray, slots: np.ndarray, symmetric: bool
) -> np.ndarray:
    """Return ``(n_slots, n_samples)`` keys; class ``c`` fills ``slots[c] : slots[c + 1]``, rising.

    Where the samples are the whole table, each tile of distances serves in both directions.
    """
    size = len(samples) if len(samples) < 2 * TILE else TILE
    keys = []
    for left in range(0, len(samples), size):
        columns = np.ascontiguousarray(samples[left : left + size].T)
        keys.append(np.full((slots[-1], columns.shape[1]), np.iinfo(np.int64).max))
        step = size if symmetric else TILE
        for top in range(0, left + 1 if symmetric else len(scaled), step):
            bits = pairwise(scaled[top : top + step], columns, True).view(np.int32)
            _offer(keys[-1], bits, top, classes, slots)
            if symmetric and top < left:
                _offer(keys[top // size], np.ascontiguousarray(bits.T), left, classes, slots)
    return np.hstack(keys)


@exact_kernel
def _offer(
    keys: np.ndarray, bits: np.ndarray, first_row: int, classes: np.ndarray, slots: np.ndarray
) -> None:
    """Sift each row's distances into its class's slots, for all samples at once."""
    carried = np.empty(keys.shape[1], np.int64)
    for offset in range(len(bits)):
        row = first_row + offset
        for sample in range(len(carried)):
            carried[sample] = np.int64(bits[offset, sample]) << ROW_BITS | row
        for slot in range(slots[classes[row]], slots[classes[row] + 1]):
            held = keys[slot]
            for sample in range(len(carried)):
                old, new = held[sample], carried[sample]
                held[sample], carried[sample] = min(old, new), max(old, new)


@exact_kernel
def _add_votes(
    samples: np.ndarray,
    own: np.ndarray,
    keys: np.ndarray,
    scaled: np.ndarray,
    sizes: np.ndarray,
    slots: np.ndarray,
    n_neighbors: int,
) -> np.ndarray:
    weights, votes = np.zeros(scaled.shape[1]), np.empty(scaled.shape[1], np.float32)
    for sample in range(len(samples)):
        votes[:] = 0
        for group in range(len(sizes)):
            is_hit = int(group == own[sample])
            n_found = min(n_neighbors, sizes[group] - is_hit)
            prior = -1.0 if is_hit else sizes[group] / (len(scaled) - sizes[own[sample]])
            factor = np.float32(prior / max(n_found, 1))
            for slot in range(slots[group] + is_hit, slots[group] + is_hit + n_found):
                row = np.uint32(keys[slot, sample])
                for feature in range(len(votes)):
                    votes[feature] += factor * abs(samples[sample, feature] - scaled[row, feature])
        for feature in range(len(votes)):
            weights[feature] += votes[feature]
    return weights
