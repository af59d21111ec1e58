"""Simulated motor current of a three-phase point machine, sampled every 40 ms."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from skpointmachine.parameters import Seed, as_generator, check_choice, check_integer, check_real

CU3300_HEALTHY = (474, 1043, 1474)
CU3300_FAULTY = 309
SHORTEST, LONGEST = 92, 300
FAULTS = ("early-stop", "slow", "jam", "friction", "spike", "chatter", "indication")
BLOCK = 4096  # curves drawn at a time

# Running current and indication current of each healthy shape, in amperes.
RUNNING = np.array([1.72, 1.80, 1.84])
INDICATION = np.array([0.0, 0.52, 0.60])


def make_current_curves(
    n_healthy: int | Sequence[int] = CU3300_HEALTHY,
    n_faulty: int = CU3300_FAULTY,
    *,
    n_channels: int = 1,
    resolution: float = 0.1,
    return_details: bool = False,
    random_state: Seed = None,
) -> tuple[Any, ...]:
    """Simulate throws: start-up surge, unlocking, switching, then locking and indication.

    Parameters
    ----------
    n_healthy : int or three ints, default=(474, 1043, 1474)
        Curves of each healthy shape; a total is split in those proportions. The defaults are the
        class sizes of Cu-3300.
    n_faulty : int, default=309
        Faulty curves, spread evenly over `FAULTS`, each of random severity.
    n_channels : {1, 3}, default=1
        Phases of the supply.
    resolution : float, default=0.1
        The sensor's step in amperes; 0 for none.
    return_details : bool, default=False
        Also return each curve's healthy shape and where its fault lies.
    random_state : int, optional
        Seed.

    Returns
    -------
    X : ndarray of shape (n, 300) or (n, 3, 300)
        Shuffled curves of 92 to 300 points, padded with NaN.
    y : ndarray of shape (n,)
        ``"healthy"`` or the name of the fault.
    details : structured ndarray of shape (n,)
        ``shape`` (0 to 2), and ``start`` and ``stop`` of the samples that the fault changed.

    Examples
    --------
    >>> X, y = make_current_curves(90, 10, random_state=0)
    >>> X.shape, int((y == "healthy").sum())
    ((100, 300), 90)
    """
    check_choice("n_channels", n_channels, (1, 3))
    check_integer("n_faulty", n_faulty, 0)
    check_real("resolution", resolution)
    rng = as_generator(random_state)
    healthy_shapes = np.repeat(np.arange(3), _shape_counts(n_healthy))
    order = rng.permutation(len(healthy_shapes) + n_faulty)
    shapes = np.concatenate([healthy_shapes, rng.integers(3, size=n_faulty)])[order]
    kinds = np.concatenate([0 * healthy_shapes, 1 + np.arange(n_faulty) % len(FAULTS)])[order]
    y = np.array(("healthy", *FAULTS))[kinds]

    X = np.empty((len(y), n_channels, LONGEST))
    details = np.zeros(len(y), [("shape", int), ("start", int), ("stop", int)])
    details["shape"] = shapes
    for first in range(0, len(y), BLOCK):
        rows = slice(first, first + BLOCK)
        curves, start, stop = _simulate(shapes[rows], y[rows], n_channels, rng)
        X[rows] = np.round(curves / resolution) * resolution if resolution else curves
        details["start"][rows], details["stop"][rows] = start, stop
    X = X[:, 0] if n_channels == 1 else X
    return (X, y, details) if return_details else (X, y)


def _shape_counts(n_healthy: int | Sequence[int]) -> np.ndarray:
    for count in np.ravel(n_healthy):
        check_integer("n_healthy", count, 0)
    if np.ndim(n_healthy) == 0:
        edges = np.cumsum((0, *CU3300_HEALTHY)) / sum(CU3300_HEALTHY)
        return np.diff(np.round(edges * n_healthy).astype(int))
    if np.shape(n_healthy) != (3,):
        raise ValueError(f"n_healthy must be a total or three counts; got {n_healthy!r}.")
    return np.asarray(n_healthy)


def _simulate(
    shapes: np.ndarray, labels: np.ndarray, n_channels: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Draw a block of curves. Every per-curve quantity has the shape ``(n, 1, 1)``."""
    n = len(shapes)
    t = np.arange(LONGEST)

    def uniform(low: float, high: float) -> np.ndarray:
        return rng.uniform(low, high, (n, 1, 1))

    def bump(centre: np.ndarray, width: Any) -> np.ndarray:
        return np.exp(-0.5 * np.minimum(((t - centre) / width) ** 2, 50))

    has = {fault: (labels == fault)[:, None, None] for fault in FAULTS}
    severity = uniform(0, 1)
    begin = uniform(2.6, 4.4)
    delay = np.select(
        [has["early-stop"], has["slow"], has["jam"]],
        [-3 - 58 * severity**2, 3 + 100 * severity**2, 60 + 80 * severity],
    )
    cut_off = np.round(rng.normal(125.5, 0.5, (n, 1, 1)) + delay)
    length = np.clip(cut_off + np.round(rng.normal(29.5, 0.5, (n, 1, 1))), SHORTEST, LONGEST)
    place = np.round(uniform(0.2, 0.85) * np.minimum(cut_off, 125))

    level = RUNNING[shapes, None, None] + rng.normal(0, 0.03, (n, 1, 1))
    running = level + rng.normal(0, 0.012, (n, n_channels, 1))
    running = running + uniform(0, 0.08) * bump(uniform(35, 65), 18)  # the rail's drag
    running += uniform(0, 0.08) * bump(cut_off - 8, 9)  # the lock engaging
    running += has["friction"] * (0.1 + 0.6 * severity) * bump(place, 14)
    running += has["spike"] * (0.4 + 2.2 * severity) * bump(place, 1.1)
    running += has["jam"] * uniform(0.1, 0.7) / (1 + np.exp((place - t) / 2))
    surge = rng.uniform(2.2, 3.4, (n, n_channels, 1)) * bump(begin + 0.6, 0.6)
    motor = np.clip(t - begin + 1, 0, 1) * (running + surge)

    # One phase, which depends on the direction, carries no indication current.
    held = INDICATION[(shapes[:, None] + np.arange(n_channels)) % 3][..., None]
    held = held * rng.normal(1, 0.05, (n, 1, 1)) + has["indication"] * (0.25 + 0.6 * severity)
    indication = held * np.clip((length - 2 - t) / 3, 0, 1)
    bounces = bump(cut_off + np.round(uniform(2, 5)), 0.6) + bump(cut_off + 11, 0.6) * uniform(0, 1)
    indication += has["chatter"] * (1 + 6 * severity) * bounces

    curves = np.where(t < cut_off, motor, indication)
    curves += (curves > 0.05) * rng.normal(0, 0.012, curves.shape)
    curves = np.where(t < length, np.maximum(curves, 0), np.nan)

    spans = {
        "early-stop": (cut_off, length),
        "slow": (np.minimum(cut_off, 125), length),
        "jam": (place, length),
        "friction": (place - 28, place + 29),
        "spike": (place - 3, place + 4),
        "chatter": (cut_off, cut_off + 13),
        "indication": (cut_off, length),
    }
    start, stop = (
        np.select([has[fault] for fault in FAULTS], [spans[fault][end] for fault in FAULTS])
        for end in (0, 1)
    )
    return curves, np.maximum(start, 0).ravel(), stop.ravel()
