"""The passes over a whole signal behind the vibration views.

Each is one compiled loop, so that workers seldom wait for one another's turn in Python.
"""

import numpy as np
from numpy.typing import NDArray

from skpointmachine.kernels.jit import kernel

Floats = NDArray[np.float64]


@kernel
def power_of(coefficients: NDArray[np.complex128], factor: float) -> Floats:
    """Return the squared magnitudes times `factor`."""
    power = np.empty(len(coefficients))
    for i in range(len(power)):
        power[i] = factor * (coefficients[i].real ** 2 + coefficients[i].imag ** 2)
    return power


@kernel
def standardise(signal: Floats) -> tuple[Floats, float]:
    """Return the signal at zero mean and unit power, and its RMS, which is 0 if it is flat."""
    # Taking off the first sample makes a flat signal exactly zero, whatever its offset.
    centred, mean, energy = np.empty(len(signal)), 0.0, 0.0
    for t in range(len(signal)):
        centred[t] = signal[t] - signal[0]
    for t in range(len(signal)):
        mean += centred[t]
    mean /= len(signal)
    for t in range(len(signal)):
        centred[t] -= mean
        energy += centred[t] ** 2
    rms = np.sqrt(energy / len(signal))
    for t in range(len(signal) if rms > 0 else 0):
        centred[t] /= rms
    return centred, rms


@kernel
def windowed_frames(signal: Floats, window: Floats) -> Floats:
    """Return half-overlapping frames, each multiplied by `window`."""
    hop = len(window) // 2
    frames = np.empty((len(signal) // hop - 1, len(window)))
    for frame in range(len(frames)):
        samples = signal[frame * hop :]
        for t in range(len(window)):
            frames[frame, t] = samples[t] * window[t]
    return frames


@kernel
def band_moments(spectra: NDArray[np.complex128], floor: float) -> tuple[Floats, Floats]:
    """Return the frames' floored power in each band but the first, and each band's kurtosis."""
    power = np.empty((len(spectra), spectra.shape[1] - 1))
    sums, squares = np.zeros(power.shape[1]), np.zeros(power.shape[1])
    for frame in range(len(power)):
        for band in range(power.shape[1]):
            value = spectra[frame, band + 1]
            power[frame, band] = max(value.real**2 + value.imag**2, floor)
            sums[band] += power[frame, band]
            squares[band] += power[frame, band] ** 2
    for band in range(len(sums)):
        squares[band] *= len(power) / sums[band] ** 2
    return power, squares


@kernel
def equalise(coefficients: NDArray[np.complex128], gains: Floats) -> NDArray[np.complex128]:
    """Multiply a spectrum by gains that are interpolated between the centres of equal bands."""
    equalised = np.empty_like(coefficients)
    bands_per_bin = len(gains) / (len(coefficients) - 1)
    for j in range(len(coefficients)):
        position = min(max(j * bands_per_bin - 0.5, 0.0), len(gains) - 1.0)
        band = min(int(position), len(gains) - 2)
        gain = gains[band] + (position - band) * (gains[band + 1] - gains[band])
        equalised[j] = gain * coefficients[j]
    return equalised


@kernel
def relative_envelope(power: Floats, power_floor: float, floor: float) -> Floats:
    """Return the root of `power` over its mean, plus `floor`."""
    envelope, total = np.empty(len(power)), 0.0
    for t in range(len(power)):
        envelope[t] = np.sqrt(power[t] + power_floor)
        total += envelope[t]
    factor = len(power) / total
    for t in range(len(power)):
        envelope[t] = envelope[t] * factor + floor
    return envelope


@kernel
def step_moments(values: Floats, lags: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """Return the mean square and the mean cube of the steps over each lag."""
    squares, cubes = np.empty(len(lags)), np.empty(len(lags))
    for i, lag in enumerate(lags):
        later, square, cube = values[lag:], 0.0, 0.0
        for t in range(len(later)):
            step = later[t] - values[t]
            square += step * step
            cube += step * step * step
        squares[i], cubes[i] = square / len(later), cube / len(later)
    return squares, cubes


@kernel
def frozen_samples(signal: Floats, min_run: int) -> int:
    """Count the samples in runs of at least `min_run` equal values."""
    count, run = 0, 1
    for t in range(1, len(signal)):
        run = run + 1 if signal[t] == signal[t - 1] else 1
        if run >= min_run:
            count += min_run if run == min_run else 1
    return count
