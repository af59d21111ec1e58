"""Variational mode decomposition in real arithmetic.

The FFT of a mirrored signal is its DCT, and each mode is that spectrum times a smooth real gain.
The gains depend on the signal only through sums weighted by its power spectrum, so they can be
iterated on a fixed number of Chebyshev nodes, whatever the signal's length.

Products avoid BLAS, whose idle threads spin on the cores that other workers need.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev
from scipy import fft

from skpointmachine.kernels.cosine import invert
from skpointmachine.kernels.jit import kernel

PANEL_NODES = 16
NODES = chebyshev.chebpts1(PANEL_NODES)
TO_COEFFICIENTS = np.linalg.inv(chebyshev.chebvander(NODES, PANEL_NODES - 1))
TO_POWERS = np.column_stack(
    [
        np.pad(chebyshev.cheb2poly([0] * k + [1]), (0, PANEL_NODES - 1 - k))
        for k in range(PANEL_NODES)
    ]
)


class VMDResult(NamedTuple):
    """A decomposition, with its modes in order of rising centre frequency."""

    modes: np.ndarray
    """Shape ``(n_keep, T)``."""
    centres: np.ndarray
    """Centre frequency of each mode, in cycles per sample."""
    n_sweeps: int
    """Updates that each mode went through."""
    converged: bool
    """Whether the change fell below ``tol`` within ``max_iter`` sweeps."""


class Settings(NamedTuple):
    """The parameters of the iteration."""

    n_modes: int
    alpha: float
    tau: float
    tol: float
    max_iter: int
    panel_density: float
    guard: float


class _Solution(NamedTuple):
    gains: np.ndarray
    centres: np.ndarray
    energies: np.ndarray
    n_sweeps: int
    converged: bool
    plausible: bool


def starting_centres(n_modes: int) -> np.ndarray:
    """Spread the modes evenly over the band."""
    return np.arange(n_modes) * 0.5 / n_modes


def decompose(
    signal: np.ndarray, peak: float, settings: Settings, n_keep: int, use_nodes: bool
) -> VMDResult:
    """Return the `n_keep` lowest modes of ``peak * signal``, which is not all zeros."""
    length = len(signal)
    spectrum = fft.dct(signal)
    power = spectrum**2
    on_nodes = _solve_on_nodes(power, settings) if use_nodes and settings.tau == 0 else None
    solution, width = on_nodes or (_solve(np.arange(length) / (2 * length), power, settings), None)
    kept = np.argsort(solution.centres, kind="stable")[:n_keep]
    gains = solution.gains[kept]
    spectrum *= peak
    modes = gains * spectrum if width is None else _filter(spectrum, gains, width)
    return VMDResult(invert(modes), solution.centres[kept], solution.n_sweeps, solution.converged)


def _solve_on_nodes(power: np.ndarray, settings: Settings) -> tuple[_Solution, int] | None:
    """Return the solution and its bins per panel, or None once nodes save no work.

    The panels are doubled until the guard passes.
    """
    length = len(power)
    n_panels = max(
        8, math.ceil(settings.panel_density * math.sqrt(settings.alpha * settings.max_iter))
    )
    while PANEL_NODES * n_panels <= length / 2:
        width = math.ceil(length / n_panels)
        starts = np.arange(0, length, width)
        positions = starts[:, None] + (NODES + 1) * (width - 1) / 2
        weights, panel_power = _gather_on_nodes(power, _lagrange_basis(width))
        solution = _solve(positions.ravel() / (2 * length), weights.ravel(), settings)
        if solution.plausible and _is_resolved(solution, panel_power, settings.guard):
            return solution, width
        n_panels *= 2
    return None


@lru_cache(maxsize=16)
def _lagrange_basis(width: int) -> np.ndarray:
    """Return the ``(PANEL_NODES, width)`` matrix from a panel's nodes to its bins."""
    polynomials = chebyshev.chebvander(np.linspace(-1, 1, width), PANEL_NODES - 1)
    return np.einsum("bc,cn->nb", polynomials, TO_COEFFICIENTS, order="C")


def _is_resolved(solution: _Solution, panel_power: np.ndarray, guard: float) -> bool:
    """Clean tones make sharp gains, which show in the last Chebyshev coefficients."""
    squared = solution.gains.reshape(len(solution.gains), -1, PANEL_NODES) ** 2
    tails = np.abs(np.einsum("mpn,cn->cmp", squared, TO_COEFFICIENTS[-2:])).sum(axis=0)
    return bool(((tails * panel_power).sum(axis=1) < guard * solution.energies).all())


def _solve(frequencies: np.ndarray, weights: np.ndarray, settings: Settings) -> _Solution:
    n_modes, alpha, tau, tol, max_iter, *_ = settings
    unit = math.sqrt(alpha)  # in this unit of frequency, alpha is 1
    centres = unit * starting_centres(n_modes)
    gains, *rest = _sweep(unit * frequencies, weights, centres, unit / 2, tau, tol, max_iter)
    return _Solution(gains, centres / unit, *rest)


@kernel
def _gather_on_nodes(power: np.ndarray, basis: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each node's share of the power, and each panel's power without that of the mean."""
    starts = range(0, len(power), basis.shape[1])
    weights, totals = np.empty((len(starts), PANEL_NODES)), np.empty(len(starts))
    for panel, start in enumerate(starts):
        bins = power[start : start + basis.shape[1]]
        totals[panel] = bins[0 if start else 1 :].sum()
        for node in range(PANEL_NODES):
            total = 0.0
            for j in range(len(bins)):
                total += bins[j] * basis[node, j]
            weights[panel, node] = total
    return weights, totals


@kernel
def _filter(spectrum: np.ndarray, gains: np.ndarray, width: int) -> np.ndarray:
    """Return the spectrum times each mode's gains, interpolated from the nodes to all bins."""
    modes, x = np.empty((len(gains), len(spectrum))), np.linspace(-1, 1, width)
    series, powers = np.empty(PANEL_NODES), np.empty(PANEL_NODES)
    for mode in range(len(gains)):
        for panel, start in enumerate(range(0, len(spectrum), width)):
            # Two steps: the product of the two matrices would lose five digits.
            _apply(TO_COEFFICIENTS, gains[mode, panel * PANEL_NODES :], series)
            _apply(TO_POWERS, series, powers)
            _times_polynomial(spectrum[start : start + width], powers, x, modes[mode, start:])
    return modes


@kernel
def _apply(matrix: np.ndarray, vector: np.ndarray, out: np.ndarray) -> None:
    for i in range(PANEL_NODES):
        total = 0.0
        for j in range(PANEL_NODES):
            total += matrix[i, j] * vector[j]
        out[i] = total


@kernel
def _times_polynomial(bins: np.ndarray, powers: np.ndarray, x: np.ndarray, out: np.ndarray) -> None:
    for j in range(len(bins)):
        even, odd, square = powers[PANEL_NODES - 2], powers[PANEL_NODES - 1], x[j] * x[j]
        for step in range(1, PANEL_NODES // 2):
            even = even * square + powers[PANEL_NODES - 2 - 2 * step]
            odd = odd * square + powers[PANEL_NODES - 1 - 2 * step]
        out[j] = (even + odd * x[j]) * bins[j]


@kernel
def _sweep(
    frequencies: np.ndarray,
    weights: np.ndarray,
    centres: np.ndarray,
    nyquist: float,
    tau: float,
    tol: float,
    max_iter: int,
) -> tuple[np.ndarray, np.ndarray, int, bool, bool]:
    """Iterate the gains at `frequencies`, which are all bins or the nodes, and move `centres`."""
    gains = np.zeros((len(centres), len(frequencies)))
    energies = np.zeros(len(centres))
    residual = np.ones(len(frequencies))  # one, less the gains and half the multiplier
    multiplier = np.zeros(len(frequencies))
    plausible = True
    for sweep in range(1, max_iter + 1):
        change = 0.0
        for mode in range(len(centres)):
            # Once the change has passed tol, the other modes' shares of it decide nothing.
            energy, moment, step = _update(
                gains[mode], residual, frequencies, weights, centres[mode], change < tol
            )
            energies[mode] = energy
            if energy > 0:
                centres[mode] = moment / energy
                change += abs(step) / energy
            # Node weights can be negative, so neither of these is a given.
            plausible = plausible and energy > 0 and 0 <= centres[mode] <= nyquist
        if tau > 0:
            for j in range(len(residual)):
                ascent = -tau * (residual[j] + multiplier[j] / 2)
                multiplier[j] += ascent
                residual[j] -= ascent / 2
        if change < tol:
            return gains, energies, sweep, True, plausible
    return gains, energies, max_iter, False, plausible


@kernel
def _update(
    gain: np.ndarray,
    residual: np.ndarray,
    frequencies: np.ndarray,
    weights: np.ndarray,
    centre: float,
    measure_step: bool,
) -> tuple[float, float, float]:
    """Apply one mode's Wiener filter; return its energy, first moment and squared change."""
    energy = moment = step = 0.0
    for j in range(len(gain)):
        old, offset = gain[j], frequencies[j] - centre
        unexplained = residual[j] + old
        new = unexplained / (1 + offset * offset)
        gain[j], residual[j] = new, unexplained - new
        power = weights[j] * new * new
        energy += power
        moment += power * frequencies[j]
        if measure_step:
            step += weights[j] * (new - old) * (new - old)
    return energy, moment, step
