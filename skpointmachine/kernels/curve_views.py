"""Fixed-size descriptions of current curves laid end to end."""

import numpy as np

from skpointmachine.kernels.intervals import average_equal_parts, mean_between
from skpointmachine.kernels.jit import exact_kernel, kernel
from skpointmachine.kernels.padding import longest_of

STATISTICS = ("level", "roughness", "peak")
CHANGES = ("slope", "bend")


@exact_kernel
def on_grid(
    samples: np.ndarray, bounds: np.ndarray, n_points: int, step: int, hold: bool = True
) -> np.ndarray:
    """Return ``(n, channels, n_points)`` means of `step` samples.

    A short curve goes on at its last value if `hold`, and else at zero.
    """
    grid = np.zeros((len(bounds) - 1, len(samples), n_points))
    for signal in range(len(grid)):
        first, last = bounds[signal], bounds[signal + 1] - 1
        for channel in range(len(samples)):
            for point in range(n_points):
                total = 0.0
                for t in range(first + point * step, first + (point + 1) * step):
                    total += samples[channel, min(t, last)] if hold or t <= last else 0.0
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


def nested_quantiles(
    samples: np.ndarray, bounds: np.ndarray, depth: int, quantiles: np.ndarray, softness: float
) -> np.ndarray:
    """Return ``(n, channels, 2**depth - 1, len(quantiles))``: of the whole, its halves, ..."""
    found = np.empty((len(bounds) - 1, len(samples), 2**depth - 1, len(quantiles)))
    # NumPy's sort is vectorised, and Numba's is not. Like lengths together need little padding.
    octaves = np.log2(np.diff(bounds)).astype(int)
    for octave in np.unique(octaves):
        rows = np.flatnonzero(octaves == octave)
        for n_parts in 2 ** np.arange(depth):
            parts, sizes = _padded_parts(samples, bounds[rows], bounds[rows + 1], n_parts)
            parts.sort()
            found[rows, :, n_parts - 1 : 2 * n_parts - 1] = _read(parts, sizes, quantiles, softness)
    return found


@exact_kernel
def _padded_parts(
    samples: np.ndarray, starts: np.ndarray, stops: np.ndarray, n_parts: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return equal parts of each curve, none empty, padded with infinity; and their sizes."""
    width = (stops - starts).max() // n_parts + 1
    parts = np.full((len(starts), len(samples), n_parts, width), np.inf)
    sizes = np.empty((len(starts), n_parts), np.int64)
    for signal, length in enumerate(stops - starts):
        for part in range(n_parts):
            first = part * length // n_parts
            sizes[signal, part] = size = max((part + 1) * length // n_parts - first, 1)
            for channel in range(len(samples)):
                source = samples[channel, starts[signal] + first :][:size]
                _copy(source, parts[signal, channel, part])
    return parts, sizes


@kernel
def _read(
    parts: np.ndarray, sizes: np.ndarray, quantiles: np.ndarray, softness: float
) -> np.ndarray:
    found = np.empty((*parts.shape[:3], len(quantiles)))
    for signal, channel, part in np.ndindex(parts.shape[:3]):
        ranked = parts[signal, channel, part, : sizes[signal, part]]
        for column, quantile in enumerate(quantiles):
            found[signal, channel, part, column] = _soft_quantile(ranked, quantile, softness)
    return found


@kernel
def _soft_quantile(ranked: np.ndarray, quantile: float, softness: float) -> float:
    """Average over the nearby ranks: at a step, a plain quantile would jump with one sample."""
    width = min(softness, quantile, 1 - quantile)
    if width == 0:
        return ranked[min(int(quantile * len(ranked)), len(ranked) - 1)]
    return mean_between(ranked, (quantile - width) * len(ranked), (quantile + width) * len(ranked))


@kernel
def band_magnitudes(
    samples: np.ndarray, bounds: np.ndarray, n_bands: int, n_parts: int
) -> np.ndarray:
    """Return ``(n, channels, n_bands, n_parts)``: the mean size of the ripple in octave bands.

    Each band is what one more, twice as wide, smoothing takes from the curve.
    """
    found = np.empty((len(bounds) - 1, len(samples), n_bands, n_parts))
    margin = 2 ** (n_bands - 1)
    longest = longest_of(bounds)
    padded, ripple = np.empty(longest + 2 * margin), np.empty(longest)
    for signal in range(len(found)):
        length = bounds[signal + 1] - bounds[signal]
        smooth = padded[margin : margin + length]
        for channel in range(len(samples)):
            _copy(samples[channel, bounds[signal] : bounds[signal + 1]], smooth)
            for band in range(n_bands):
                _hold_ends(padded, margin, length)
                before, after = padded[margin - 2**band :], padded[margin + 2**band :]
                for t in range(length):
                    ripple[t] = (2 * smooth[t] - before[t] - after[t]) / 4
                for t in range(length):
                    smooth[t] -= ripple[t]
                    ripple[t] = abs(ripple[t])
                average_equal_parts(ripple[:length], found[signal, channel, band])
    return found


@kernel
def lag_changes(samples: np.ndarray, bounds: np.ndarray, lags: np.ndarray) -> np.ndarray:
    """Return ``(n, channels, len(lags), 2)``: the mean size of the `CHANGES`. Lags are rising."""
    found = np.empty((len(bounds) - 1, len(samples), len(lags), 2))
    margin = lags[-1]
    padded = np.empty(longest_of(bounds) + 2 * margin)
    for signal in range(len(found)):
        length = bounds[signal + 1] - bounds[signal]
        curve = padded[margin : margin + length]
        for channel in range(len(samples)):
            _copy(samples[channel, bounds[signal] : bounds[signal + 1]], curve)
            _hold_ends(padded, margin, length)
            for index, lag in enumerate(lags):
                before, after = padded[margin - lag :], padded[margin + lag :]
                slope = bend = 0.0
                for t in range(length):
                    slope += abs(after[t] - curve[t])
                    bend += abs(2 * curve[t] - before[t] - after[t])
                found[signal, channel, index, 0] = slope / length
                found[signal, channel, index, 1] = bend / length
    return found


@kernel
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    for t in range(len(source)):
        target[t] = source[t]


@kernel
def _hold_ends(padded: np.ndarray, margin: int, length: int) -> None:
    """Fill the margins around a curve with its first and last values."""
    padded[:margin] = padded[margin]
    padded[margin + length : 2 * margin + length] = padded[margin + length - 1]
