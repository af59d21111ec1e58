"""Variational mode decomposition, as a function and as a transformer."""

from typing import Any

import numpy as np

from skpointmachine._reference import vmdpy_engine
from skpointmachine.base import NonTabularOutputMixin, StatelessSignalTransformer
from skpointmachine.kernels.vmd import Settings, VMDResult, decompose, starting_centres
from skpointmachine.parameters import check_choice, check_integer, check_real
from skpointmachine.signals import check_signals

MAX_TAU = 4  # the dual ascent diverges from here


def vmd(
    signal: Any,
    n_modes: int = 14,
    *,
    n_keep: int | None = None,
    alpha: float = 2000,
    tau: float = 0,
    tol: float = 1e-7,
    max_iter: int = 500,
    remove_mean: bool = True,
    method: str = "nodes",
    engine: str = "native",
) -> VMDResult:
    """Decompose one signal into narrow-band modes, as `VMDDecomposer` does.

    Parameters
    ----------
    signal : array-like of shape (T,)
        The samples.
    n_modes : int, default=14
        Modes to find.
    n_keep, alpha, tau, tol, max_iter, remove_mean, method, engine : optional
        As in `VMDDecomposer`.

    Returns
    -------
    VMDResult
        ``modes`` of shape ``(n_keep, T)``, their ``centres`` in cycles per sample, ``n_sweeps``
        and ``converged``.

    Examples
    --------
    >>> t = np.arange(1000)
    >>> result = vmd(np.cos(2 * np.pi * 0.05 * t) + np.cos(2 * np.pi * 0.2 * t), n_modes=2)
    >>> result.centres.round(2), result.converged
    (array([0.05, 0.2 ]), True)
    """
    if np.ndim(signal) != 1:
        raise ValueError(f"signal must have the shape (T,), not {np.shape(signal)}.")
    decomposer = VMDDecomposer(
        n_modes,
        n_keep=n_keep,
        alpha=alpha,
        tau=tau,
        tol=tol,
        max_iter=max_iter,
        remove_mean=remove_mean,
        method=method,
        engine=engine,
    )
    decomposer._check_parameters()
    [[samples]] = check_signals([signal])
    return decomposer._decompose(samples)


def unit_peak(samples: np.ndarray, remove_mean: bool = True) -> tuple[np.ndarray, float]:
    """Return the samples divided by their largest magnitude, and that magnitude (0 if flat)."""
    if remove_mean:
        samples = samples - samples[0]  # exactly zero for a flat signal, which its mean is not
        samples -= samples.mean()
    peak = max(samples.max(), -samples.min())
    return samples / (peak or 1), peak


class Decomposer(NonTabularOutputMixin, StatelessSignalTransformer, auto_wrap_output_keys=None):
    """A transformer that splits each channel into a fixed number of modes."""

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return a name for each output channel.

        Parameters
        ----------
        input_features : array-like of str, optional
            The names of the input channels.

        Returns
        -------
        ndarray of shape (channels * modes,)
            Names such as ``channel0_mode0``.
        """
        channels, modes = self._channel_names(input_features), range(self._n_kept())
        return np.array([f"{name}_mode{mode}" for name in channels for mode in modes], object)

    def _transform_signal(self, signal: np.ndarray) -> np.ndarray:
        modes = [self._modes(channel) for channel in signal]
        return np.concatenate(modes) if len(modes) > 1 else modes[0]

    def _n_kept(self) -> int:
        raise NotImplementedError

    def _modes(self, samples: np.ndarray) -> np.ndarray:
        raise NotImplementedError


class VMDDecomposer(Decomposer, auto_wrap_output_keys=None):
    """Split each channel into narrow-band modes, in order of rising centre frequency.

    Maps signals to ``(n, channels * n_keep, T)``, padded with NaN where lengths differ. Wrap it
    and the step after it in `PerSignal` to avoid holding every signal's modes at once.

    Parameters
    ----------
    n_modes : int, default=14
        Modes to find.
    n_keep : int, optional
        Keep at most this many of the lowest modes.
    alpha : float, default=2000
        Bandwidth penalty; larger gives narrower modes.
    tau : float, default=0
        Step of the dual ascent, below 4. At 0 the modes may leave noise unexplained.
    tol : float, default=1e-7
        Stop when the modes' relative squared changes sum to less than this.
    max_iter : int, default=500
        The most sweeps. Real recordings often reach it; `vmd` tells whether one did.
    remove_mean : bool, default=True
        Subtract the mean first, so that a sensor's offset changes nothing.
    method : {"nodes", "bins"}, default="nodes"
        Iterate on Chebyshev nodes wherever a guard finds them accurate, or on every frequency.
    panel_density : float, default=0.08
        The nodes start as ``panel_density * sqrt(alpha * max_iter)`` panels of 16, which are
        doubled until the guard passes.
    guard : float, default=1e-5
        The largest share of a mode's energy that the nodes may misjudge.
    engine : {"native", "vmdpy"}, default="native"
        vmdpy has its own stopping rule, and needs ``max_iter=500``.
    n_jobs : int, optional
        Signals worked on at once.

    References
    ----------
    .. [1] Dragomiretskiy and Zosso, "Variational Mode Decomposition", 2014,
       doi:10.1109/TSP.2013.2288675.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(5, 256))
    >>> VMDDecomposer(n_modes=4, n_keep=3).fit_transform(X).shape
    (5, 3, 256)
    """

    def __init__(
        self,
        n_modes: int = 14,
        *,
        n_keep: int | None = None,
        alpha: float = 2000,
        tau: float = 0,
        tol: float = 1e-7,
        max_iter: int = 500,
        remove_mean: bool = True,
        method: str = "nodes",
        panel_density: float = 0.08,
        guard: float = 1e-5,
        engine: str = "native",
        n_jobs: int | None = None,
    ) -> None:
        self.n_modes = n_modes
        self.n_keep = n_keep
        self.alpha = alpha
        self.tau = tau
        self.tol = tol
        self.max_iter = max_iter
        self.remove_mean = remove_mean
        self.method = method
        self.panel_density = panel_density
        self.guard = guard
        self.engine = engine
        self.n_jobs = n_jobs

    def _check_parameters(self) -> None:
        check_integer("n_modes", self.n_modes)
        if self.n_keep is not None:
            check_integer("n_keep", self.n_keep)
        for name in ("alpha", "panel_density", "guard"):
            check_real(name, getattr(self, name), strict=True)
        if self.tau != 0:
            check_real("tau", self.tau, 0, MAX_TAU, strict=True)
        check_real("tol", self.tol)
        check_integer("max_iter", self.max_iter)
        check_choice("remove_mean", self.remove_mean, (True, False))
        check_choice("method", self.method, ("nodes", "bins"))
        check_choice("engine", self.engine, ("native", "vmdpy"))
        if self.engine == "vmdpy":
            check_choice("With engine='vmdpy', max_iter", self.max_iter, (vmdpy_engine.MAX_ITER,))

    def _n_kept(self) -> int:
        return min(self.n_modes, self.n_keep or self.n_modes)

    def _modes(self, samples: np.ndarray) -> np.ndarray:
        return self._decompose(samples).modes

    def _decompose(self, samples: np.ndarray) -> VMDResult:
        n_keep = self._n_kept()
        scaled, peak = unit_peak(samples, self.remove_mean)
        if peak == 0:
            centres = starting_centres(self.n_modes)[:n_keep]
            return VMDResult(np.zeros((n_keep, len(samples))), centres, 0, True)
        iteration = float(self.alpha), float(self.tau), float(self.tol), int(self.max_iter)
        settings = Settings(self.n_modes, *iteration, self.panel_density, self.guard)
        if self.engine == "vmdpy":
            result = vmdpy_engine.decompose(scaled, settings, n_keep)
            return result._replace(modes=peak * result.modes)
        return decompose(scaled, peak, settings, n_keep, use_nodes=self.method == "nodes")
