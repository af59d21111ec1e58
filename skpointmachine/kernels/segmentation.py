"""Cutting signals into windows, blending neighbours, and joining windows again."""

import numpy as np

from skpointmachine.kernels.jit import exact_kernel


def count_segments(lengths: np.ndarray, window: int, stride: int, align_tail: bool) -> np.ndarray:
    """Return the number of windows in each signal. One shorter than a window still gets one."""
    beyond_first = np.maximum(lengths - window, 0)
    return 1 + (beyond_first + align_tail * (stride - 1)) // stride


@exact_kernel
def fill_segments(
    records: np.ndarray, counts: np.ndarray, samples: np.ndarray, bounds: np.ndarray, stride: int
) -> None:
    """Write the segment records of the signals ``samples[:, bounds[i] : bounds[i + 1]]``."""
    n_channels, window = records[0].raw.shape
    first = 0
    for signal, count in enumerate(counts):
        length = bounds[signal + 1] - bounds[signal]
        for i in range(count):
            record = records[first + i]
            record.start = min(i * stride, max(length - window, 0))
            record.stop = min(record.start + window, length)
            record.share = 1 - (i * stride - record.start) / stride
            for channel in range(n_channels):
                for t in range(record.stop - record.start):
                    record.raw[channel, t] = samples[channel, bounds[signal] + record.start + t]
        for i in range(count):
            record = records[first + i]
            for j in range(max(i - 1, 0), min(i + 2, count)):
                # An aligned tail joins its neighbour's blend by degrees, as the signal grows.
                neighbour = records[first + j]
                weight = 1.0 if j == i else neighbour.share
                record.n_blended += weight
                for channel in range(n_channels):
                    for t in range(window):
                        record.blended[channel, t] += weight * neighbour.raw[channel, t]
        first += count


def join_segments(raw: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """Average one signal's windows where they overlap. Samples in no window are NaN."""
    total, covered = np.zeros((raw.shape[1], stops[-1])), np.zeros(stops[-1])
    for segment, start, stop in zip(raw, starts, stops, strict=True):
        total[:, start:stop] += segment[:, : stop - start]
        covered[start:stop] += 1
    return total / np.where(covered > 0, covered, np.nan)
