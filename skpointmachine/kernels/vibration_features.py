"""Views of one vibration signal: its spectrum, its impacts and its shape over time.

Every view is ``VIEW_WIDTH`` numbers, whatever the signal's length. Frequencies are fractions of
the Nyquist frequency, so no sampling rate is needed. Levels are natural logarithms of power: a
change of unit adds a constant to them and leaves the other numbers as they are.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from skpointmachine.kernels.vibration_loops import (
    Floats,
    band_moments,
    equalise,
    interval_means,
    power_of,
    relative_envelope,
    standardise,
    windowed_frames,
)

VIEW_WIDTH = 32
FRAME_LENGTH = 2 * VIEW_WIDTH
MIN_LENGTH = FRAME_LENGTH

# 90 dB under the signal's mean power: below it lies rounding error, which a logarithm magnifies.
_POWER_FLOOR = 1e-9
# The log power given to a flat signal: finite, yet far below any live sensor's in any usual unit.
_FLAT_LOG_POWER = -70.0
# A tenth of the mean envelope, so that the logarithm does not turn near-silence into deep dips.
_ENVELOPE_FLOOR = 0.1
# Whitening lifts a band by at most 40 dB, so that it leaves an anti-alias filter's stop band down.
_WHITENING_FLOOR = 1e-4

_WINDOW = np.hanning(FRAME_LENGTH + 2)[1:-1]
_WINDOW /= np.linalg.norm(_WINDOW)
# Narrow at low frequencies, where shaft and gear tones crowd; wide over the broad resonances.
_SPECTRUM_EDGES = np.linspace(0, 1, VIEW_WIDTH + 1) ** 2
# Repetition periods from 1024 samples down to 16. The bands have one relative width, about 14%,
# so that a slip of a few percent in speed leaves most lines in their band.
_RHYTHM_EDGES = np.geomspace(1 / 512, 1 / 8, VIEW_WIDTH + 1)
# From the 5% to the 99.9% quantile, crowded at the top, where short events show.
_LEVEL_QUANTILES = 1 / (1 + np.exp(-np.linspace(-3, 7, VIEW_WIDTH)))
_PROFILE_EDGES = np.linspace(0, 1, VIEW_WIDTH)
_WHITENING_EDGES = np.linspace(0, 1, VIEW_WIDTH + 1)


def _floored_log(relative_power: Floats) -> Floats:
    return np.log(np.maximum(relative_power, _POWER_FLOOR))


class _Analysis:
    """A signal scaled to unit power, and the transforms that views share, each made once."""

    def __init__(self, signal: Floats) -> None:
        centred, rms = standardise(signal)
        self.log_power = 2 * np.log(rms) if rms > 0 else _FLAT_LOG_POWER
        self.length = len(signal)
        self.fft_length = fft.next_fast_len(self.length, real=True)
        self.coefficients = fft.rfft(centred, self.fft_length)
        self.periodogram = power_of(self.coefficients, 1 / self.length)
        self.envelope_power = self.demodulate(self.coefficients)
        spectra = fft.rfft(windowed_frames(centred, _WINDOW))
        self.spectrogram, self.kurtosis = band_moments(spectra, _POWER_FLOOR)

    def demodulate(self, coefficients: NDArray[np.complex128]) -> Floats:
        """Return the power over time of the signal that has this one-sided spectrum."""
        return power_of(fft.ifft(coefficients, self.fft_length)[: self.length], 2.0)


def _spectrum(analysis: _Analysis) -> Floats:
    """Power by frequency: load and damage change which tones and resonances are excited."""
    bands = interval_means(analysis.periodogram[1:], _SPECTRUM_EDGES)
    return _floored_log(bands) + analysis.log_power


def _background(analysis: _Analysis) -> Floats:
    """Geometric mean over time of each band: the running noise, which one loud blow would hide."""
    return np.asarray(np.log(analysis.spectrogram).mean(axis=0) + analysis.log_power)


def _impacts(analysis: _Analysis) -> Floats:
    """Log spectral kurtosis: which bands get their power in bursts, as knocks deliver it."""
    return np.log(analysis.kurtosis)


def _levels(analysis: _Analysis) -> Floats:
    """Quantiles of the envelope: how loud for how long, wherever in the throw an event falls."""
    ordered = np.sort(analysis.envelope_power)
    fractions, ranks = np.modf(_LEVEL_QUANTILES * (analysis.length - 1))
    below, above = ordered[ranks.astype(np.intp) + np.array([[0], [1]])]
    quantiles = below + fractions * (above - below)
    return _floored_log(quantiles) + analysis.log_power


def _profile(analysis: _Analysis) -> Floats:
    """Power in equal parts of the throw, then its log length: what happened when, for how long."""
    parts = interval_means(analysis.envelope_power, _PROFILE_EDGES)
    return np.append(_floored_log(parts) + analysis.log_power, np.log(analysis.length))


def _rhythm(analysis: _Analysis) -> Floats:
    """Shape of the envelope spectrum: the rate of the knocks tells which part makes them."""
    # Flattening the spectrum first takes out the resonances, which belong to the mounting and not
    # to the fault, and shortens each knock's ringing.
    colour = interval_means(analysis.periodogram, _WHITENING_EDGES)
    gains = 1 / np.sqrt(colour + _WHITENING_FLOOR * colour.max() + _POWER_FLOOR)
    whitened = analysis.demodulate(equalise(analysis.coefficients, gains))
    # The logarithm lets many regular knocks outweigh a few loud ones.
    compressed = np.log(relative_envelope(whitened, _POWER_FLOOR, _ENVELOPE_FLOOR))
    compressed -= compressed.mean()
    power = power_of(fft.rfft(compressed, analysis.fft_length), 1 / analysis.length)
    bands = np.maximum(interval_means(power, _RHYTHM_EDGES), _POWER_FLOOR)
    # Shares ignore how bad the damage is; roots, unlike logarithms, keep empty bands quiet.
    return np.asarray(np.sqrt(bands / bands.sum()))


_VIEW_FUNCTIONS: dict[str, Callable[[_Analysis], Floats]] = {
    "spectrum": _spectrum,
    "background": _background,
    "impacts": _impacts,
    "levels": _levels,
    "profile": _profile,
    "rhythm": _rhythm,
}
VIEWS = tuple(_VIEW_FUNCTIONS)


def vibration_features(signal: Floats, views: Sequence[str] = VIEWS) -> Floats:
    """Describe one channel of one recording, in O(T log T) time.

    Parameters
    ----------
    signal : ndarray of shape (T,)
        Finite samples without padding, at least ``MIN_LENGTH`` of them.
    views : sequence of str, default=VIEWS
        The views to compute, from ``VIEWS``.

    Returns
    -------
    ndarray of shape (len(views), VIEW_WIDTH)
        One row per view, in the order given.

    Examples
    --------
    >>> import numpy as np
    >>> vibration_features(np.sin(np.arange(500.0)), ["spectrum", "rhythm"]).shape
    (2, 32)
    """
    if len(signal) < MIN_LENGTH:
        raise ValueError(
            f"Vibration features need a signal of at least {MIN_LENGTH} samples; got {len(signal)}."
        )
    analysis = _Analysis(np.asarray(signal, dtype=np.float64))
    return np.array([_VIEW_FUNCTIONS[view](analysis) for view in views])
