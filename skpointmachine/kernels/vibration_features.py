"""Views of one vibration signal: its spectrum, its knocks and its shape over time.

A view's width does not depend on the signal's length. Frequencies are fractions of the Nyquist
frequency, so no sampling rate is needed. Levels are natural logarithms of power, so that a
change of unit adds a constant to them and leaves the other numbers as they are.

Model files hold the views' names. A view that computes anything else needs another name.
"""

from collections.abc import Callable

import numpy as np
from scipy import fft

from skpointmachine.kernels.intervals import interval_means
from skpointmachine.kernels.vibration_analysis import FRAME_LENGTH, N_BANDS, POWER_FLOOR, Analysis
from skpointmachine.kernels.vibration_loops import Floats, power_of, step_moments

VIEW_WIDTH = N_BANDS
MIN_LENGTH = FRAME_LENGTH

# Narrow at low frequencies, where shaft and gear tones crowd; wide over the broad resonances.
SPECTRUM_EDGES = np.linspace(0, 1, VIEW_WIDTH + 1) ** 2
_BALANCE_EDGES = np.linspace(0, 1, 3 * VIEW_WIDTH + 1) ** 2
# Repetition periods from 1024 samples down to 16. The bands have one relative width, about 14%,
# so that a slip of a few percent in speed leaves most lines in their band.
RHYTHM_EDGES = np.geomspace(1 / 512, 1 / 8, VIEW_WIDTH + 1)
_RATE_EDGES = np.geomspace(1 / 512, 1 / 8, 4 * VIEW_WIDTH + 1)
PROFILE_EDGES = np.linspace(0, 1, VIEW_WIDTH)
# Tenths of the knock rate, so that its first three multiples lie in the middle of a band.
_ORDER_EDGES = (np.arange(VIEW_WIDTH + 1) + 0.5) / 10
# From the 5% to the 99.9% quantile, crowded at the top, where short events show.
_HIGH_QUANTILES = 1 / (1 + np.exp(-np.linspace(-3, 7, VIEW_WIDTH)))
_DECAY_LAGS = np.array([1, 2, 3, 4, 6, 8, 11, 16, 23, 32, 45, 64, 91, 128, 181, 256])
_DECAY_FLOOR = 1e-3  # 30 dB under the mean power, a knock has died away


def _floored_log(relative_power: Floats) -> Floats:
    return np.log(np.maximum(relative_power, POWER_FLOOR))


def _high_quantiles(values: Floats) -> Floats:
    return np.interp(_HIGH_QUANTILES * (len(values) - 1), np.arange(len(values)), np.sort(values))


def _root_shares(power: Floats, edges: Floats) -> Floats:
    """Shares ignore how bad the damage is; roots, unlike logarithms, keep empty bands quiet."""
    bands = np.maximum(interval_means(power, edges), POWER_FLOOR)
    return np.sqrt(bands / bands.sum())


def _spectrum(analysis: Analysis) -> Floats:
    """Power by frequency: load and damage change which tones and resonances are excited."""
    bands = interval_means(analysis.periodogram[1:], SPECTRUM_EDGES)
    return _floored_log(bands) + analysis.log_power


def _resonances(analysis: Analysis) -> Floats:
    """Geometric mean of each band's lines: the spectrum without the tones, which speed moves."""
    lines = _floored_log(analysis.periodogram[1:])
    return interval_means(lines, SPECTRUM_EDGES) + analysis.log_power


def _tones(analysis: Analysis) -> Floats:
    """How far each band's power stands above its resonance: a new whine, or a lost one."""
    return _spectrum(analysis) - _resonances(analysis)


def _balance(analysis: Analysis) -> Floats:
    """Each band's share of the power: what dominates the sound, however loud it is."""
    return _root_shares(analysis.periodogram[1:], _BALANCE_EDGES)


def _background(analysis: Analysis) -> Floats:
    """Geometric mean over time of each band: the running noise, which one loud blow would hide."""
    spectrogram, _ = analysis.frame_moments
    return np.log(spectrogram).mean(axis=0) + analysis.log_power


def _impacts(analysis: Analysis) -> Floats:
    """Log spectral kurtosis: which bands get their power in bursts, as knocks deliver it."""
    _, kurtosis = analysis.frame_moments
    return np.log(kurtosis)


def _levels(analysis: Analysis) -> Floats:
    """Quantiles of the envelope: how loud for how long, wherever in the throw an event falls."""
    return _floored_log(_high_quantiles(analysis.envelope_power)) + analysis.log_power


def _profile(analysis: Analysis) -> Floats:
    """Power in equal parts of the throw, then its log length: what happened when, for how long."""
    parts = interval_means(analysis.envelope_power, PROFILE_EDGES)
    return np.append(_floored_log(parts) + analysis.log_power, np.log(analysis.length))


def _timing(analysis: Analysis) -> Floats:
    """Take the overall level, which other views already count, out of the profile."""
    profile = _profile(analysis)
    profile[:-1] -= profile[:-1].mean()
    return profile


def _rhythm(analysis: Analysis) -> Floats:
    """Shape of the envelope spectrum: the rate of the knocks tells which part makes them."""
    return _root_shares(analysis.knock_spectrum, RHYTHM_EDGES)


def _rates(analysis: Analysis) -> Floats:
    """Resolve the rhythm four times as finely, so that a new line shows beside an old one."""
    return _root_shares(analysis.knock_spectrum, _RATE_EDGES)


def _orders(analysis: Analysis) -> Floats:
    """Redraw the rhythm in multiples of its own rate: harmonics and sidebands, at any speed."""
    power = analysis.knock_spectrum
    first = max(len(power) // 512, 2)
    last = max(len(power) // 16, first + 1)
    # A line spreads over three bins, whose centre of mass gives the rate.
    peak = first + np.convolve(power[first - 1 : last + 1], np.ones(3), "valid").argmax()
    line = power[peak - 1 : peak + 2] + POWER_FLOOR
    rate = peak + (line[2] - line[0]) / line.sum()
    return _root_shares(power, (_ORDER_EDGES * rate + 0.5) / len(power))


def _regularity(analysis: Analysis) -> Floats:
    """Quantiles of the envelope's autocorrelation: how exactly knocks repeat, at any rate."""
    padded = fft.next_fast_len(3 * analysis.length // 2, real=True)  # no lag wraps around
    coefficients = fft.rfft(analysis.knocks - analysis.knocks.mean(), padded)
    correlation = fft.irfft(power_of(coefficients, 1 / analysis.length), padded)
    # Within 16 samples, a knock overlaps itself.
    lagged = correlation[16 : analysis.length // 2]
    return _high_quantiles(lagged) / (correlation[0] + POWER_FLOOR)


def _decay(analysis: Analysis) -> Floats:
    """Size and skew of the envelope's steps over each lag: a knock rises fast and rings down."""
    lags = np.minimum(_DECAY_LAGS, analysis.length // 2)
    squares, cubes = step_moments(np.log(analysis.envelope_power + _DECAY_FLOOR), lags)
    squares += POWER_FLOOR
    return np.append(np.log(squares), cubes / squares**1.5)


VIEWS: dict[str, Callable[[Analysis], Floats]] = {
    "spectrum": _spectrum,
    "resonances": _resonances,
    "tones": _tones,
    "balance": _balance,
    "background": _background,
    "impacts": _impacts,
    "levels": _levels,
    "profile": _profile,
    "timing": _timing,
    "rhythm": _rhythm,
    "rates": _rates,
    "orders": _orders,
    "regularity": _regularity,
    "decay": _decay,
}
WIDTHS = dict.fromkeys(VIEWS, VIEW_WIDTH) | {
    "balance": len(_BALANCE_EDGES) - 1,
    "rates": len(_RATE_EDGES) - 1,
}
