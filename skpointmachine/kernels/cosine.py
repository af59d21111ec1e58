"""The inverse DCT of many rows.

At a length with a large prime factor, which most recordings have, a real row costs SciPy as much as
a complex one. So two rows share each complex FFT.

References
----------
.. [1] Makhoul, "A Fast Cosine Transform in One and Two Dimensions", 1980,
   doi:10.1109/TASSP.1980.1163351.
"""

import numpy as np
from scipy import fft

from skpointmachine.kernels.jit import kernel

BATCH = 4  # rows: two pairs fill SciPy's vector registers, and still stay in the cache


def invert(spectra: np.ndarray) -> np.ndarray:
    """Return ``scipy.fft.idct`` of each row, and overwrite `spectra`."""
    length = spectra.shape[1]
    if fft.next_fast_len(length) == length:
        return fft.idct(spectra, overwrite_x=True)
    turns = _turns(length)
    for first in range(0, len(spectra), BATCH):
        rows = spectra[first : first + BATCH]
        _unpack(fft.ifft(_pack(rows, turns), norm="forward", overwrite_x=True), rows)
    return spectra


def _turns(length: int) -> np.ndarray:
    """Return ``exp(i pi k / 2T) / 2T``, as products of two short tables, which is much faster."""
    step, side = 0.5j * np.pi / length, np.arange(int(length**0.5) + 1)
    return np.outer(np.exp(step * len(side) * side), np.exp(step * side) / (2 * length)).ravel()


@kernel
def _pack(spectra: np.ndarray, turns: np.ndarray) -> np.ndarray:
    n, length = spectra.shape
    pairs = np.empty(((n + 1) // 2, length), np.complex128)
    for row in range(0, n, 2):
        first, second, pair = spectra[row], spectra[min(row + 1, n - 1)], pairs[row // 2]
        pair[0] = turns[0] * complex(first[0], second[0])
        for k in range(1, length):
            up, down = np.uint64(k), np.uint64(length - k)  # unsigned, so that the loop vectorises
            pair[up] = turns[up] * complex(first[up] + second[down], second[up] - first[down])
    return pairs


@kernel
def _unpack(pairs: np.ndarray, rows: np.ndarray) -> None:
    """Each pair holds the even samples, and then the odd ones backwards."""
    n, length = rows.shape
    for row in range(0, n, 2):
        first, second, pair = rows[row], rows[min(row + 1, n - 1)], pairs[row // 2]
        for t in range(length // 2):
            even, odd = pair[t], pair[np.uint64(length - 1 - t)]
            first[2 * t], first[2 * t + 1] = even.real, odd.real
            second[2 * t], second[2 * t + 1] = even.imag, odd.imag
        if length % 2:
            first[-1], second[-1] = pair[length // 2].real, pair[length // 2].imag
