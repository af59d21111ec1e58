"""Small shapes in current curves laid end to end: where they lie, and how often they occur."""

import numpy as np

from skpointmachine.kernels.intervals import average_equal_parts
from skpointmachine.kernels.jit import exact_kernel, kernel
from skpointmachine.kernels.padding import longest_of

N_BLOCKS = 8  # a pattern gives a sign to each of so many neighbouring blocks of samples
N_PATTERNS = N_BLOCKS - 1  # the Walsh functions, without the constant one


@exact_kernel
def stretched(samples: np.ndarray, bounds: np.ndarray, n_points: int) -> np.ndarray:
    """Return ``(n, channels, n_points)``: the means of equal parts, sharing samples on a border."""
    points = np.empty((len(bounds) - 1, len(samples), n_points))
    for signal in range(len(points)):
        for channel in range(len(samples)):
            curve = samples[channel, bounds[signal] : bounds[signal + 1]]
            average_equal_parts(curve, points[signal, channel])
    return points


def octave_details(points: np.ndarray, n_octaves: int) -> list[np.ndarray]:
    """Return what each smoothing takes from the last axis, which halves from octave to octave."""
    details = []
    for _ in range(n_octaves):
        held = np.concatenate([points[..., :1], points, points[..., -1:]], axis=-1)
        details.append((2 * points - held[..., :-2] - held[..., 2:]) / 4)
        points = (points - details[-1])[..., ::2]
    return details


@kernel
def pattern_responses(samples: np.ndarray, bounds: np.ndarray, width: int) -> np.ndarray:
    """Return ``(channels, N_PATTERNS, total length)``, for blocks of `width` samples."""
    responses = np.empty((len(samples), N_PATTERNS, bounds[-1]))
    work = _workspace(bounds, width)
    for signal in range(len(bounds) - 1):
        start, stop = bounds[signal], bounds[signal + 1]
        for channel in range(len(samples)):
            _respond(samples[channel, start:stop], width, work)
            for pattern in range(N_PATTERNS):
                for t in range(stop - start):
                    responses[channel, pattern, start + t] = work[pattern + 1, t]
    return responses


@kernel
def shares_above(
    samples: np.ndarray, bounds: np.ndarray, widths: np.ndarray, levels: np.ndarray
) -> np.ndarray:
    """Return the share of each curve in which each pattern's response exceeds each level.

    `levels` is ``(channels, widths, N_PATTERNS, n_levels)``, and so is each signal's result.
    """
    shares = np.empty((len(bounds) - 1, *levels.shape))
    work = _workspace(bounds, widths.max())
    for signal in range(len(shares)):
        length = bounds[signal + 1] - bounds[signal]
        for channel in range(len(samples)):
            for index, width in enumerate(widths):
                _respond(samples[channel, bounds[signal] : bounds[signal + 1]], width, work)
                for pattern in range(N_PATTERNS):
                    response = work[pattern + 1]
                    for column in range(levels.shape[-1]):
                        level, count = levels[channel, index, pattern, column], 0
                        for t in range(length):
                            count += response[t] > level
                        shares[signal, channel, index, pattern, column] = count / length
    return shares


@kernel
def shares_strongest(
    samples: np.ndarray, bounds: np.ndarray, widths: np.ndarray, gains: np.ndarray
) -> np.ndarray:
    """Return the share of each curve in which each pattern, upright or inverted, is strongest.

    `gains` is ``(channels, widths, N_PATTERNS)``, and each signal's result has one more axis for
    the sign. Where no response times its gain exceeds 1, the curve is flat and none is strongest.
    """
    shares = np.zeros((len(bounds) - 1, *gains.shape, 2))
    work = _workspace(bounds, widths.max())
    strongest = work[0]  # the constant pattern's response is not needed
    for signal in range(len(shares)):
        length = bounds[signal + 1] - bounds[signal]
        for channel in range(len(samples)):
            for index, width in enumerate(widths):
                _respond(samples[channel, bounds[signal] : bounds[signal + 1]], width, work)
                strongest[:length] = 1.0
                for pattern in range(N_PATTERNS):
                    response, gain = work[pattern + 1], gains[channel, index, pattern]
                    for t in range(length):
                        response[t] *= gain
                        strongest[t] = max(strongest[t], abs(response[t]))
                for pattern in range(N_PATTERNS):
                    response, upright, inverted = work[pattern + 1], 0, 0
                    for t in range(length):
                        upright += response[t] == strongest[t]
                        inverted += response[t] == -strongest[t]
                    shares[signal, channel, index, pattern, 0] = upright / length
                    shares[signal, channel, index, pattern, 1] = inverted / length
    return shares


@kernel
def _workspace(bounds: np.ndarray, width: int) -> np.ndarray:
    return np.empty((N_BLOCKS + 1, longest_of(bounds) + N_BLOCKS * width))


@exact_kernel
def _respond(curve: np.ndarray, width: int, work: np.ndarray) -> None:
    """Fill the first rows of `work` with each Walsh function's response around each sample."""
    length, margin, sums = len(curve), N_BLOCKS * width // 2, work[N_BLOCKS]
    sums[: margin + 1] = total = 0.0  # of the curve less its first value, which holds its ends
    for t in range(length + margin - 1):
        total += curve[np.uint64(min(t, length - 1))] - curve[0]
        sums[np.uint64(margin + 1 + t)] = total
    blocks, ends = work[0], sums[width:]
    for t in range(length + N_PATTERNS * width):
        blocks[t] = ends[t] - sums[t]
    spare = sums  # a loop that wrote over its own input would not vectorise
    for n_rows in (1, 2, 4):  # the fast transform: each step doubles the rows and their reach
        needed = length + (N_BLOCKS - 2 * n_rows) * width
        for row in range(n_rows):
            early, late, differences = work[row], work[row, n_rows * width :], work[row + n_rows]
            for t in range(needed):
                spare[t] = late[t] + early[t]
                differences[t] = late[t] - early[t]
            for t in range(needed):
                early[t] = spare[t]
