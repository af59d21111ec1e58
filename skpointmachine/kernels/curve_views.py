"""Fixed-size descriptions of current curves laid end to end."""

import numpy as np

from skpointmachine.kernels.jit import exact_kernel

STATISTICS = ("level", "roughness", "peak")
SPREAD_QUANTILE = 0.8  # beyond a rare healthy shape's reach, yet short of 10% faults
NORMAL_QUANTILE = 1.28  # the same quantile of |z|


def robust_spread(values: np.ndarray) -> np.ndarray:
    """Estimate a standard deviation along the first axis."""
    deviations = np.abs(values - np.median(values, axis=0))
    return np.quantile(deviations, SPREAD_QUANTILE, axis=0) / NORMAL_QUANTILE


@exact_kernel
def on_grid(samples: np.ndarray, bounds: np.ndarray, n_points: int, step: int) -> np.ndarray:
    """Return ``(n, channels, n_points)`` means of `step` samples; a short curve holds its last."""
    grid = np.zeros((len(bounds) - 1, len(samples), n_points))
    for signal in range(len(grid)):
        first, last = bounds[signal], bounds[signal + 1] - 1
        for channel in range(len(samples)):
            for point in range(n_points):
                total = 0.0
                for t in range(first + point * step, first + (point + 1) * step):
                    total += samples[channel, min(t, last)]
                grid[signal, channel, point] = total / step
    return grid


@exact_kernel
def part_statistics(samples: np.ndarray, bounds: np.ndarray, n_parts: int) -> np.ndarray:
    """Return ``(n, channels, len(STATISTICS), n_parts)`` for equal parts of each curve.

    A sample on a border is shared between its parts, so one more sample changes little.
    """
    statistics = np.empty((len(bounds) - 1, len(samples), 3, n_parts))
    for signal in range(len(statistics)):
        length = bounds[signal + 1] - bounds[signal]
        for channel in range(len(samples)):
            curve = samples[channel, bounds[signal] : bounds[signal + 1]]
            for part in range(n_parts):
                left, right = part * length / n_parts, (part + 1) * length / n_parts
                level, roughness, peak = 0.0, 0.0, -np.inf
                for t in range(int(left), int(np.ceil(right))):
                    share = (min(t + 1, right) - max(t, left)) / (right - left)
                    level += share * curve[t]
                    roughness += share * abs(curve[t] - curve[max(t - 1, 0)])
                    peak = max(peak, curve[t])
                statistics[signal, channel, 0, part] = level
                statistics[signal, channel, 1, part] = roughness
                statistics[signal, channel, 2, part] = peak
    return statistics
