"""A few dozen numbers per signal, which separate its size and length from its shape."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from skpointmachine.kernels.intervals import average_equal_parts, row_means
from skpointmachine.kernels.jit import kernel
from skpointmachine.kernels.robust import quantile_of

N_PARTS = 32
IDLE_SHARE = 0.08  # of the peak
SEGMENT, MAX_SEGMENTS = 512, 16
BANDS_PER_OCTAVE = 12
BAND_EDGES = 0.5 + 0.4 * SEGMENT * 2 ** np.linspace(-5, 0, 5 * BANDS_PER_OCTAVE + 1)  # in bins
WINDOW = np.hanning(SEGMENT)


class Sketch(NamedTuple):
    """One signal, or several with a row each."""

    shape: np.ndarray  # (channels, points), the same in any unit
    level: np.ndarray  # the log of the signal's size
    length: np.ndarray  # in samples, without idle time
    texture: np.ndarray  # the log of a curve's roughness, or of a recording's crest factor
    surge: np.ndarray  # the area of a curve's inrush above its running level, in running samples


def oscillates(signal: np.ndarray) -> bool:
    """Tell vibration, which averages out over each part, from a curve, which does not."""
    n_parts = max(1, min(N_PARTS, signal.shape[1] // 4))
    outline = row_means(signal, np.linspace(0, 1, n_parts + 1))
    return signal.shape[1] >= SEGMENT / 2 and outline.var(1).sum() < 0.2 * signal.var(1).sum()


def sketch_curve(signal: np.ndarray) -> Sketch:
    """Sketch a curve that is not all zeros by its means over equal parts."""
    shape, heights = np.empty((len(signal), N_PARTS)), np.abs(signal).sum(axis=0)
    start, stop, total, steps = _measure_curve(np.ascontiguousarray(signal), heights, shape)
    length, heights = stop - start, heights[start:stop]
    running = 1.1 * quantile_of(heights, 0.5)  # here, since Numba takes seconds to compile a median
    surge = np.maximum(heights[: length // 4 + 1] - running, 0).sum() * length / total
    size, texture = total / length / len(signal), np.log(steps / total + 1e-6)
    return Sketch(shape / size, np.log(size), np.array(length), texture, surge)


@kernel
def _measure_curve(
    signal: np.ndarray, heights: np.ndarray, shape: np.ndarray
) -> tuple[int, int, float, float]:
    """Fill `shape`; return where the curve is busy, and its summed heights and steps there."""
    start, stop, idle = 0, len(heights), IDLE_SHARE * heights.max()
    while heights[start] < idle:
        start += 1
    while heights[stop - 1] < idle:
        stop -= 1
    steps = 0.0
    for channel in range(len(signal)):
        curve = signal[channel, start:stop]
        average_equal_parts(curve, shape[channel])
        for t in range(1, len(curve)):
            steps += abs(curve[t] - curve[t - 1])
    return start, stop, heights[start:stop].sum(), steps


def sketch_vibration(signal: np.ndarray) -> Sketch:
    """Sketch a recording that is not constant by its log amplitude in narrow bands."""
    centred = signal - signal.mean(axis=1, keepdims=True)
    heights, length = np.abs(centred), signal.shape[1]
    size = heights.mean()
    padded = centred if length >= SEGMENT else np.pad(centred, ((0, 0), (0, SEGMENT - length)))
    n_segments = min(MAX_SEGMENTS, 2 * padded.shape[1] // SEGMENT - 1)
    starts = np.linspace(0, padded.shape[1] - SEGMENT, n_segments).astype(int)
    segments = padded[:, starts[:, None] + np.arange(SEGMENT)] / size * WINDOW
    power = (np.abs(np.fft.rfft(segments)) ** 2).mean(axis=1)
    # Overlapping bands are wider than a spectral line at any rate that is looked for.
    narrow = row_means(power, BAND_EDGES / power.shape[1])
    bands = sliding_window_view(narrow, 4, axis=1).mean(axis=2)
    shape = np.log(np.abs(bands) + 1e-6) / 2
    crest = np.log(heights.max() / size)
    return Sketch(shape, np.log(size), np.array(length), crest, np.array(0.0))
