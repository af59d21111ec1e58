"""One-against-one SVM votes on a ready RBF kernel matrix.

The swarm fits thousands of small SVMs, where a library call costs more than the solving.
"""

import numpy as np

from skpointmachine.kernels.jit import exact_kernel

TOLERANCE = 1e-3  # as in libsvm
MAX_STEPS = 1_000_000


@exact_kernel
def predict_fold(
    kernel: np.ndarray, train: np.ndarray, bounds: np.ndarray, costs: np.ndarray, test: np.ndarray
) -> np.ndarray:
    """Return the class number that wins the vote for each row in `test`.

    Class ``c`` is trained on the rows ``train[bounds[c] : bounds[c + 1]]`` at cost ``costs[c]``.
    """
    votes = np.zeros((len(test), len(costs)), np.int64)
    decision = np.empty(len(test))
    for first in range(len(costs)):
        for second in range(first + 1, len(costs)):
            positive = train[bounds[first] : bounds[first + 1]]
            rows = np.concatenate((positive, train[bounds[second] : bounds[second + 1]]))
            duals, bias = _solve(kernel, rows, len(positive), costs[first], costs[second])
            decision[:] = bias
            for i in range(len(rows)):
                if duals[i] != 0:
                    for t in range(len(test)):
                        decision[t] += duals[i] * kernel[rows[i], test[t]]
            for t in range(len(test)):
                votes[t, first if decision[t] > 0 else second] += 1
    winners = np.zeros(len(test), np.int64)
    for t in range(len(test)):
        for group in range(len(costs)):
            if votes[t, group] > votes[t, winners[t]]:
                winners[t] = group
    return winners


@exact_kernel
def _solve(
    kernel: np.ndarray,
    rows: np.ndarray,
    n_positive: int,
    positive_cost: float,
    negative_cost: float,
) -> tuple[np.ndarray, float]:
    """Sequential minimal optimisation of the signed duals, with second-order pair selection."""
    n = len(rows)
    duals, low, high, gradient = np.zeros(n), np.zeros(n), np.zeros(n), np.ones(n)
    high[:n_positive] = positive_cost
    low[n_positive:] = -negative_cost
    gradient[n_positive:] = -1
    local, fetched = np.empty((n, n), kernel.dtype), np.zeros(n, np.bool_)
    for _ in range(MAX_STEPS):
        up, top, bottom = 0, -np.inf, np.inf
        for i in range(n):
            if duals[i] < high[i] and gradient[i] > top:
                up, top = i, gradient[i]
            if duals[i] > low[i]:
                bottom = min(bottom, gradient[i])
        if top - bottom < TOLERANCE:
            break
        _fetch(kernel, rows, up, local, fetched)
        down, best_gain, step = 0, -1.0, 0.0
        for i in range(n):
            gap = top - gradient[i]
            if duals[i] > low[i] and gap > 0:
                curvature = max(2.0 - 2.0 * local[up, i], 1e-12)
                if gap * gap > best_gain * curvature:
                    down, best_gain, step = i, gap * gap / curvature, gap / curvature
        _fetch(kernel, rows, down, local, fetched)
        room_up, room_down = high[up] - duals[up], duals[down] - low[down]
        step = min(step, room_up, room_down)
        duals[up] = high[up] if step == room_up else duals[up] + step
        duals[down] = low[down] if step == room_down else duals[down] - step
        for i in range(n):
            gradient[i] -= step * (np.float64(local[up, i]) - local[down, i])
    return duals, (top + bottom) / 2


@exact_kernel
def _fetch(
    kernel: np.ndarray, rows: np.ndarray, i: int, local: np.ndarray, fetched: np.ndarray
) -> None:
    if not fetched[i]:
        fetched[i] = True
        for j in range(len(rows)):
            local[i, j] = kernel[rows[i], rows[j]]
