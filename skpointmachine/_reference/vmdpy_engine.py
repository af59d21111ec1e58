"""VMD through vmdpy."""

import numpy as np

from skpointmachine._reference import import_engine
from skpointmachine.kernels.vmd import Settings, VMDResult

MAX_ITER = 500  # fixed inside vmdpy


def decompose(signal: np.ndarray, settings: Settings, n_keep: int) -> VMDResult:
    """Decompose a signal of unit peak; keep its length and sort its modes."""
    even = np.pad(signal, (0, len(signal) % 2), mode="edge")  # vmdpy would drop an odd last sample
    modes, _, centres = import_engine("vmdpy").VMD(
        even, settings.alpha, settings.tau, settings.n_modes, DC=0, init=1, tol=settings.tol
    )
    kept = np.argsort(centres[-1], kind="stable")[:n_keep]
    converged = len(centres) < MAX_ITER - 1
    return VMDResult(modes[kept, : len(signal)], centres[-1, kept], len(centres) - 1, converged)
