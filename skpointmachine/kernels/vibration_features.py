"""Views of one vibration signal: its spectrum, its impacts and its shape over time.

Every view is ``VIEW_WIDTH`` numbers, whatever the signal's length. Frequencies are fractions of
the Nyquist frequency, so no sampling rate is needed. Levels are natural logarithms of power: a
change of unit adds a constant to them and leaves the other numbers as they are.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft

Floats = NDArray[np.float64]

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
_WHITENING_CENTRES = (_WHITENING_EDGES[:-1] + _WHITENING_EDGES[1:]) / 2


def interval_means(values: Floats, edges: Floats) -> Floats:
    """Average a sequence over intervals that may begin or end inside an element.

    Sharing an element between intervals keeps the result continuous in the sequence's length.

    Parameters
    ----------
    values : ndarray of shape (n_values,)
        Heights of equally wide steps that together cover 0 to 1.
    edges : ndarray of shape (n_intervals + 1,)
        Increasing positions from 0 to 1.

    Returns
    -------
    ndarray of shape (n_intervals,)
        The mean height in each interval.

    Examples
    --------
    >>> import numpy as np
    >>> interval_means(np.array([3.0, 6.0, 0.0]), np.array([0.0, 0.5, 1.0]))
    array([4., 2.])
    """
    positions = edges * len(values)
    element = np.minimum(positions.astype(np.intp), len(values) - 1)
    area = np.cumsum(values)[element] - (element + 1 - positions) * values[element]
    return np.diff(area) / np.diff(positions)


def _floored_log(relative_power: Floats) -> Floats:
    return np.log(np.maximum(relative_power, _POWER_FLOOR))


def _power(coefficients: NDArray[np.complex128]) -> Floats:
    return coefficients.real**2 + coefficients.imag**2


class _Analysis:
    """A signal scaled to unit power, and the transforms that views share, each made once."""

    def __init__(self, signal: Floats) -> None:
        # Taking off the first sample makes a flat signal exactly zero, whatever its offset.
        centred = signal - signal[0]
        centred -= centred.mean()
        peak = np.abs(centred).max()
        self.log_power = _FLAT_LOG_POWER
        if peak > 0:
            rms = peak * np.sqrt(np.mean((centred / peak) ** 2))
            centred /= rms
            self.log_power = 2 * np.log(rms)
        self.samples = centred
        self.length = len(signal)
        self.fft_length = fft.next_fast_len(self.length, real=True)

    @cached_property
    def coefficients(self) -> NDArray[np.complex128]:
        return np.asarray(fft.rfft(self.samples, self.fft_length))

    @cached_property
    def periodogram(self) -> Floats:
        return _power(self.coefficients) / self.length

    @cached_property
    def envelope_power(self) -> Floats:
        return self.demodulate(self.coefficients)

    def demodulate(self, coefficients: NDArray[np.complex128]) -> Floats:
        """Return the power over time of the signal that has this one-sided spectrum."""
        return 2 * _power(fft.ifft(coefficients, self.fft_length)[: self.length])

    @cached_property
    def spectrogram(self) -> Floats:
        """Power of half-overlapping frames, of shape (n_frames, VIEW_WIDTH)."""
        frames = sliding_window_view(self.samples, FRAME_LENGTH)[:: FRAME_LENGTH // 2]
        return np.maximum(_power(fft.rfft(frames * _WINDOW)[:, 1:]), _POWER_FLOOR)


def _spectrum(analysis: _Analysis) -> Floats:
    """Power by frequency: load and damage change which tones and resonances are excited."""
    bands = interval_means(analysis.periodogram[1:], _SPECTRUM_EDGES)
    return _floored_log(bands) + analysis.log_power


def _background(analysis: _Analysis) -> Floats:
    """Geometric mean over time of each band: the running noise, which one loud blow would hide."""
    return np.asarray(np.log(analysis.spectrogram).mean(axis=0) + analysis.log_power)


def _impacts(analysis: _Analysis) -> Floats:
    """Log spectral kurtosis: which bands get their power in bursts, as knocks deliver it."""
    power = analysis.spectrogram
    return np.asarray(np.log((power**2).mean(axis=0) / power.mean(axis=0) ** 2))


def _levels(analysis: _Analysis) -> Floats:
    """Quantiles of the envelope: how loud for how long, wherever in the throw an event falls."""
    ordered = np.sort(analysis.envelope_power)
    quantiles = np.interp(
        _LEVEL_QUANTILES * (analysis.length - 1), np.arange(analysis.length), ordered
    )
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
    frequencies = np.linspace(0, 1, len(analysis.coefficients))
    whitened = analysis.coefficients * np.interp(frequencies, _WHITENING_CENTRES, gains)
    envelope = np.sqrt(analysis.demodulate(whitened) + _POWER_FLOOR)
    # The logarithm lets many regular knocks outweigh a few loud ones.
    compressed = np.log(envelope / envelope.mean() + _ENVELOPE_FLOOR)
    power = _power(fft.rfft(compressed - compressed.mean(), analysis.fft_length))
    bands = np.maximum(interval_means(power / analysis.length, _RHYTHM_EDGES), _POWER_FLOOR)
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
