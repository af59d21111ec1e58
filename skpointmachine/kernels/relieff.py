"""ReliefF feature weights, in Kononenko's form."""

import numpy as np

from skpointmachine.kernels.jit import exact_kernel, kernel
from skpointmachine.kernels.neighbours import city_block
from skpointmachine.progress import with_progress

STRIP = 64  # samples whose distances are found at a time
TILE = 256  # samples whose neighbours stay in the cache together
GROUP = 4  # neighbours added in one pass over the features
ROW_BITS = 32  # a key is a float32 distance's bits, then a row, so it sorts by both
NOT_SUBNORMAL = 2**20  # added to those bits, since keys are compared as floats, which is faster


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
    columns, source = one_hot(table, discrete)
    # Two different categories differ in two columns, so by a half in each.
    scaled = _scale(np.ascontiguousarray(columns), np.where(discrete[source], 2.0, 0.0))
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


def one_hot(table: np.ndarray, discrete: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the table with a column for each category, and the feature behind each column."""
    if not discrete.any():
        return table, np.arange(table.shape[1])
    columns, source = [table[:, ~discrete]], [np.flatnonzero(~discrete)]
    for feature in np.flatnonzero(discrete):
        columns.append(table[:, [feature]] == np.unique(table[:, feature]))
        source.append(np.full(columns[-1].shape[1], feature))
    return np.hstack(columns), np.concatenate(source)


@exact_kernel
def _scale(table: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """Start each column at 0, and divide it by its span, or by its range where that is 0."""
    low, high = table[0].copy(), table[0].copy()
    for i in range(len(table)):
        for j in range(len(low)):
            low[j], high[j] = min(low[j], table[i, j]), max(high[j], table[i, j])
    for j in range(len(low)):
        spans[j] = spans[j] or high[j] - low[j] or 1.0
    scaled = np.empty(table.shape, np.float32)
    for i in range(len(table)):
        for j in range(len(low)):
            scaled[i, j] = (table[i, j] - low[j]) / spans[j]
    return scaled


def _nearest_by_class(
    samples: np.ndarray, scaled: np.ndarray, classes: np.ndarray, slots: np.ndarray, symmetric: bool
) -> np.ndarray:
    """Return ``(n_slots, n_samples)`` keys; class ``c`` fills ``slots[c] : slots[c + 1]``, rising.

    Where the samples are the whole table, each strip of distances serves in both directions.
    """
    keys = np.full((slots[-1], len(samples)), np.inf)
    width = STRIP if len(samples) < 4 * TILE else TILE
    # The narrow strip comes first, where it meets the fewest rows.
    for right in with_progress(range(len(samples), 0, -width)[::-1], "ReliefF"):
        left = max(right - width, 0)
        rows = scaled[:right] if symmetric else scaled
        bits = city_block(rows, samples[left:right], False).view(np.int32)
        _offer(keys, left, bits, 0, classes, slots)
        for top in range(0, left if symmetric else 0, TILE):
            turned = np.ascontiguousarray(bits[top : min(top + TILE, left)].T)
            _offer(keys, top, turned, left, classes, slots)
    return keys.view(np.int64)


@exact_kernel
def _offer(
    keys: np.ndarray,
    first_sample: int,
    bits: np.ndarray,
    first_row: int,
    classes: np.ndarray,
    slots: np.ndarray,
) -> None:
    """Sift each row's distances into its class's slots, for a run of samples at once."""
    carried = np.empty(bits.shape[1])
    as_bits = carried.view(np.int64)
    for offset in range(len(bits)):
        row = first_row + offset
        for sample in range(len(carried)):
            as_bits[sample] = (bits[offset, sample] + NOT_SUBNORMAL) << ROW_BITS | row
        for slot in range(slots[classes[row]], slots[classes[row] + 1]):
            held = keys[slot, first_sample:]
            for sample in range(len(carried)):
                old, new = held[sample], carried[sample]
                held[sample] = new if new < old else old
                carried[sample] = old if old > new else new


@kernel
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
    rows, factors = np.zeros(len(keys) + GROUP, np.uint32), np.empty(len(keys) + GROUP, np.float32)
    for sample in range(len(samples)):
        votes[:], factors[:], n = 0, 0, 0
        for group in range(len(sizes)):
            is_hit = int(group == own[sample])
            n_found = min(n_neighbors, sizes[group] - is_hit)
            prior = -1.0 if is_hit else sizes[group] / (len(scaled) - sizes[own[sample]])
            for slot in range(slots[group] + is_hit, slots[group] + is_hit + n_found):
                rows[n], factors[n] = keys[slot, sample], prior / n_found
                n += 1
        for first in range(0, n, GROUP):
            near = rows[first], rows[first + 1], rows[first + 2], rows[first + 3]
            by = factors[first], factors[first + 1], factors[first + 2], factors[first + 3]
            for feature in range(len(votes)):
                total, value = votes[feature], samples[sample, feature]
                for member in range(GROUP):
                    total += by[member] * abs(value - scaled[near[member], feature])
                votes[feature] = total
        for feature in range(len(votes)):
            weights[feature] += votes[feature]
    return weights
