"""The transforms of one vibration signal that its views share."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from skpointmachine.kernels.intervals import interval_means
from skpointmachine.kernels.vibration_loops import (
    Floats,
    band_moments,
    equalise,
    power_of,
    relative_envelope,
    standardise,
    windowed_frames,
)

N_BANDS = 32
FRAME_LENGTH = 2 * N_BANDS

# 90 dB under the signal's mean power: below it lies rounding error, which a logarithm magnifies.
POWER_FLOOR = 1e-9
# The log power given to a flat signal: finite, yet far below any live sensor's in any usual unit.
_FLAT_LOG_POWER = -70.0
# A tenth of the mean envelope, so that the logarithm does not turn near-silence into deep dips.
_ENVELOPE_FLOOR = 0.1
# Whitening lifts a band by at most 40 dB, so that it leaves an anti-alias filter's stop band down.
_WHITENING_FLOOR = 1e-4

_WINDOW = np.hanning(FRAME_LENGTH + 2)[1:-1]
_WINDOW /= np.linalg.norm(_WINDOW)
_BAND_EDGES = np.linspace(0, 1, N_BANDS + 1)


class Analysis:
    """A signal scaled to unit power. Each transform is made once, when a view first needs it.

    Parameters
    ----------
    signal : ndarray of shape (T,)
        Finite samples without padding, at least ``FRAME_LENGTH`` of them.

    Examples
    --------
    >>> Analysis(np.sin(np.arange(500.0))).periodogram.shape
    (251,)
    """

    def __init__(self, signal: Floats) -> None:
        self.samples, rms = standardise(np.asarray(signal, dtype=np.float64))
        self.log_power = 2 * np.log(rms) if rms > 0 else _FLAT_LOG_POWER
        self.length = len(signal)
        self._fft_length = fft.next_fast_len(self.length, real=True)

    @cached_property
    def periodogram(self) -> Floats:
        """Power at each frequency from 0 to the Nyquist frequency."""
        return power_of(self._coefficients, 1 / self.length)

    @cached_property
    def colour(self) -> Floats:
        """Power in ``N_BANDS`` equal bands."""
        return interval_means(self.periodogram, _BAND_EDGES)

    @cached_property
    def envelope_power(self) -> Floats:
        """Power at each sample."""
        return self._demodulate(self._coefficients)

    @cached_property
    def frame_moments(self) -> tuple[Floats, Floats]:
        """Power by short frame and band, and each band's kurtosis."""
        return band_moments(fft.rfft(windowed_frames(self.samples, _WINDOW)), POWER_FLOOR)

    @cached_property
    def knocks(self) -> Floats:
        """The envelope over its mean, with the ringing taken out."""
        # Flattening the spectrum first takes out the resonances, which belong to the mounting and
        # not to the fault, and shortens each knock's ringing.
        gains = 1 / np.sqrt(self.colour + _WHITENING_FLOOR * self.colour.max() + POWER_FLOOR)
        whitened = self._demodulate(equalise(self._coefficients, gains))
        return relative_envelope(whitened, POWER_FLOOR, _ENVELOPE_FLOOR)

    @cached_property
    def knock_spectrum(self) -> Floats:
        """Power of the knocks at each rate of repetition."""
        # The logarithm lets many regular knocks outweigh a few loud ones.
        compressed = np.log(self.knocks)
        compressed -= compressed.mean()
        return power_of(fft.rfft(compressed, self._fft_length), 1 / self.length)

    @cached_property
    def _coefficients(self) -> NDArray[np.complex128]:
        return fft.rfft(self.samples, self._fft_length)

    def _demodulate(self, coefficients: NDArray[np.complex128]) -> Floats:
        """Return the power over time of the signal that has this one-sided spectrum."""
        return power_of(fft.ifft(coefficients, self._fft_length)[: self.length], 2.0)
