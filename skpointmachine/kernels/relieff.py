"""ReliefF feature weights, in Kononenko's form."""

import numpy as np

from skpointmachine.kernels.jit import exact_kernel
from skpointmachine.kernels.neighbours import distance_blocks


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
    bounds = np.concatenate([[0], np.bincount(classes).cumsum()])
    visited = slice(None) if drawn is None else drawn
    samples, own = scaled[visited], classes[visited]
    weights = np.zeros(scaled.shape[1])
    for rows, distances in distance_blocks(samples, scaled, manhattan=True):
        _add_votes(weights, samples[rows], own[rows], distances, scaled, bounds, n_neighbors)
    return np.bincount(source, weights) / len(samples)


def _scale(table: np.ndarray, discrete: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return columns whose absolute differences are ReliefF's, and the feature behind each."""
    continuous = table[:, ~discrete] if discrete.any() else table
    low = continuous.min(axis=0)
    span = continuous.max(axis=0) - low
    columns = [(continuous - low) / np.where(span > 0, span, 1)]
    source = [np.flatnonzero(~discrete)]
    for feature in np.flatnonzero(discrete):
        # Two different categories differ by a half in two of these columns.
        columns.append(0.5 * (table[:, [feature]] == np.unique(table[:, feature])))
        source.append(np.full(columns[-1].shape[1], feature))
    return np.ascontiguousarray(np.hstack(columns, dtype=np.float32)), np.concatenate(source)


@exact_kernel
def _add_votes(
    weights: np.ndarray,
    samples: np.ndarray,
    own: np.ndarray,
    distances: np.ndarray,
    scaled: np.ndarray,
    bounds: np.ndarray,
    n_neighbors: int,
) -> None:
    closest = np.empty(n_neighbors + 1, np.int64)
    gaps = np.empty(len(weights), np.float32)
    for row in range(len(samples)):
        n_others = len(scaled) - (bounds[own[row] + 1] - bounds[own[row]])
        for group in range(len(bounds) - 1):
            start, size = bounds[group], bounds[group + 1] - bounds[group]
            # Among its own class a sample finds itself too, which adds nothing to the gaps.
            is_hit = int(group == own[row])
            found = closest[: min(n_neighbors + is_hit, size)]
            if len(found) == is_hit:
                continue
            _find_smallest(distances[row, start : start + size], found)
            gaps[:] = 0
            for neighbour in found:
                for feature in range(len(gaps)):
                    gaps[feature] += abs(samples[row, feature] - scaled[start + neighbour, feature])
            factor = (-1.0 if is_hit else size / n_others) / (len(found) - is_hit)
            for feature in range(len(gaps)):
                weights[feature] += factor * gaps[feature]


@exact_kernel
def _find_smallest(values: np.ndarray, found: np.ndarray) -> None:
    """Fill `found` with the positions of the smallest values, by insertion: they are few."""
    last = len(found) - 1
    for position in range(len(values)):
        if position > last and values[position] >= values[found[last]]:
            continue
        slot = min(position, last)
        while slot > 0 and values[found[slot - 1]] > values[position]:
            found[slot] = found[slot - 1]
            slot -= 1
        found[slot] = position
