"""Finding exact repeats among millions of signals without sorting their samples."""

import numpy as np

from skpointmachine.kernels.jit import exact_kernel

MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def fingerprints(samples: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Return a 64-bit hash of each signal ``samples[:, bounds[i] : bounds[i + 1]]``."""
    return _hash((samples + 0.0).view(np.uint64), bounds)  # adding zero turns -0.0 into 0.0


def row_fingerprints(table: np.ndarray) -> np.ndarray:
    """Return a 64-bit hash of each row of a float64 table."""
    return fingerprints(table.reshape(1, -1), np.arange(len(table) + 1) * table.shape[1])


@exact_kernel
def _hash(words: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    hashes = np.empty(len(bounds) - 1, np.uint64)
    for signal in range(len(hashes)):
        state = MULTIPLIER
        for channel in range(len(words)):
            for word in words[channel, bounds[signal] : bounds[signal + 1]]:
                state = (state ^ word ^ (word >> np.uint64(32))) * MULTIPLIER + MULTIPLIER
                state ^= state >> np.uint64(29)
        hashes[signal] = state
    return hashes
