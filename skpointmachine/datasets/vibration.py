"""Simulated acceleration of a point machine's throw rod."""

from collections.abc import Sequence

import numpy as np
from scipy import fft

from skpointmachine.parameters import Seed, as_generator, check_choice, check_integer

SAMPLING_RATE = 5120.0
PAPER_LENGTH = 35_840  # seven seconds
PAPER_SIZES = (60, 57, 60, 39, 40, 60, 60, 60)
DIRECTIONS = ("reverse-normal", "normal-reverse")

# The paper's conditions a to h, with the force on the rod in kN.
LOADS = {
    "load-3kN": 3.0,
    "load-4kN": 4.0,
    "load-5kN": 5.0,
    "load-6kN": 6.0,
    "obstacle": 4.0,
    "improper-gap": 4.0,
    "broken-rod": 0.0,
    "clutch-slip": 4.0,
}
CONDITIONS = tuple(LOADS)
LOAD_SCATTER = 0.25  # kN from throw to throw, which makes neighbouring loads overlap
RESONANCES = np.array([310.0, 720.0, 1180.0, 1650.0, 2150.0])  # Hz


def make_vibration_signals(
    n_per_condition: int | Sequence[int] = PAPER_SIZES,
    *,
    n_samples: int = PAPER_LENGTH,
    direction: str = "reverse-normal",
    random_state: Seed = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Simulate throws under the vibration paper's eight conditions, sampled at 5.12 kHz.

    A throw is gear-mesh tones, sliding friction and the impacts of unlocking and locking, heard
    through the rod's resonances. Load slows the motor and raises the friction.

    Parameters
    ----------
    n_per_condition : int or eight ints, default=(60, 57, 60, 39, 40, 60, 60, 60)
        Recordings of each of `CONDITIONS`. The defaults are the paper's.
    n_samples : int, default=35840
        Length of a recording. A shorter one holds a faster throw, not a part of one.
    direction : {"reverse-normal", "normal-reverse"}, default="reverse-normal"
        The mechanism is asymmetric, so the directions ring differently.
    random_state : int, optional
        Seed.

    Returns
    -------
    X : ndarray of shape (n, n_samples)
        Shuffled recordings.
    y : ndarray of shape (n,)
        The condition of each.

    Examples
    --------
    >>> X, y = make_vibration_signals(2, n_samples=1024, random_state=0)
    >>> X.shape, len(set(y))
    ((16, 1024), 8)
    """
    check_integer("n_samples", n_samples, 64)
    check_choice("direction", direction, DIRECTIONS)
    for count in np.ravel(n_per_condition):
        check_integer("n_per_condition", count, 0)
    if np.shape(n_per_condition) not in ((), (len(CONDITIONS),)):
        raise ValueError(f"n_per_condition must be one count or eight; got {n_per_condition!r}.")
    rng = as_generator(random_state)
    y = rng.permutation(np.repeat(CONDITIONS, n_per_condition))
    X = np.empty((len(y), n_samples))
    for row, condition in enumerate(y):
        X[row] = _simulate(condition, n_samples, DIRECTIONS.index(direction), rng)
    return X, y


def _simulate(condition: str, n_samples: int, side: int, rng: np.random.Generator) -> np.ndarray:
    load = abs(rng.normal(LOADS[condition], LOAD_SCATTER))
    speed = (1 - 0.022 * load) * rng.normal(1, 0.004)
    progress = np.linspace(0, 1, n_samples)
    start = rng.uniform(0.04, 0.07)
    unlocked = start + 0.12 / speed
    arrived = start + rng.normal(0.66, 0.006) / speed
    stalled = {"obstacle": rng.uniform(0.55, 0.7), "clutch-slip": rng.uniform(0.25, 0.6)}.get(
        condition
    )
    stop = arrived + 0.05 if stalled is None else 0.97

    def between(on: float, off: float) -> np.ndarray:
        return np.clip(np.minimum(progress - on, off - progress) / 0.015, 0, 1)

    def tone(hertz: float) -> np.ndarray:
        return np.sin(2 * np.pi * (hertz * np.arange(n_samples) / SAMPLING_RATE + rng.random()))

    mesh = (0.5 + 0.08 * load) * tone(430 * speed) + (0.1 + 0.05 * load) * tone(860 * speed)
    direct = between(start, stop) * (0.3 * tone(24 * speed) + 0.2 * tone(100) + 0.5 * mesh)
    sliding = between(unlocked, stalled or arrived) * (0.25 + 0.22 * load)
    force = (sliding + 0.3 * between(start, stop)) * rng.standard_normal(n_samples)

    impacts = {start: 14.0, unlocked: 9.0 + 1.5 * load + 4 * side}
    if stalled is None:
        impacts[arrived] = 6.0 if condition == "broken-rod" else 24.0 - 4 * side
        if condition == "improper-gap":  # the detection slide misses its notch and rattles
            direct += 0.5 * between(arrived, stop + 0.04) * tone(rng.normal(1900, 25))
        else:
            impacts[stop] = 10.0
    else:
        squeal, strength = (1420, 0.55) if condition == "obstacle" else (1340, 0.35)
        slipping = between(stalled, stop) * strength * rng.lognormal(0, 0.2)
        direct += slipping * tone(rng.normal(squeal, 25)) * (1 + 0.5 * tone(24 * speed))
        impacts[stalled] = 22.0 if condition == "obstacle" else 2.0
    for moment, strength in impacts.items():
        force[int(moment * n_samples)] += 4 * strength * rng.lognormal(0, 0.2)

    # Load stiffens the rod and moves energy to its higher resonances.
    natural = RESONANCES * (1 + 0.03 * side + 0.006 * load) * rng.normal(1, 0.003, len(RESONANCES))
    gains = (RESONANCES / 1000) ** (0.1 * (load - 4)) * rng.lognormal(0, 0.06, len(RESONANCES))
    ratio = fft.rfftfreq(n_samples, 1 / SAMPLING_RATE) / natural[:, None]
    response = (gains[:, None] * 0.07 / (1 - ratio**2 + 0.05j * ratio)).sum(axis=0)
    ringing = fft.irfft(fft.rfft(force) * response, n_samples)
    return rng.lognormal(0, 0.05) * (direct + ringing) + rng.normal(0, 0.06, n_samples)
