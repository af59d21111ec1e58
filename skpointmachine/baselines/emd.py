"""Empirical mode decomposition with a fixed number of modes."""

import numpy as np

from skpointmachine.parameters import check_integer
from skpointmachine.signals import Signals
from skpointmachine.vibration.decomposition import Decomposer, unit_peak


class EMDDecomposer(Decomposer, auto_wrap_output_keys=None):
    """Split each channel into intrinsic mode functions, fastest first, with EMD-signal.

    Maps signals to ``(n, channels * n_modes, T)``. The mean is removed and the peak scaled to one
    before sifting. Modes that a signal does not have are zeros; the trend is left out.

    Parameters
    ----------
    n_modes : int, default=12
        Modes to keep.
    max_siftings : int, default=20
        The most siftings for one mode. Sifting on and on flattens a mode's envelope.
    n_jobs : int, optional
        Signals worked on at once.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(2, 256))
    >>> EMDDecomposer(n_modes=3).fit_transform(X).shape
    (2, 3, 256)
    """

    _workers = "processes"  # sifting holds the GIL

    def __init__(
        self, n_modes: int = 12, *, max_siftings: int = 20, n_jobs: int | None = None
    ) -> None:
        self.n_modes = n_modes
        self.max_siftings = max_siftings
        self.n_jobs = n_jobs

    def _check_parameters(self) -> None:
        check_integer("n_modes", self.n_modes)
        check_integer("max_siftings", self.max_siftings)

    def _check_lengths(self, signals: Signals) -> None:
        signals.require_length(2, "to be sifted")

    def _n_kept(self) -> int:
        return self.n_modes

    def _modes(self, samples: np.ndarray) -> np.ndarray:
        from PyEMD import EMD  # it loads matplotlib

        modes = np.zeros((self.n_modes, len(samples)))
        scaled, peak = unit_peak(samples)
        if peak > 0:
            sifter = EMD(MAX_ITERATION=self.max_siftings + 1)
            sifter.emd(scaled, max_imf=self.n_modes)
            found, _ = sifter.get_imfs_and_residue()
            modes[: len(found)] = found * peak
        return modes
