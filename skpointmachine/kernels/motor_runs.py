"""The part of a throw in which the motor runs, and what is measured on it."""

from typing import NamedTuple

import numpy as np

from skpointmachine.kernels.intervals import average_equal_parts
from skpointmachine.kernels.jit import exact_kernel

N_CELLS = 64
# Cells of the run. The first hold the inrush, and the last the motor's cut-off.
UNLOCKING, MOVING, LOCKING = slice(6, 16), slice(16, 48), slice(48, 63)
STEADY = slice(UNLOCKING.start, LOCKING.stop)
QUANTITIES = (
    "throw_time",
    "inrush_peak",
    "unlocking_current",
    "moving_current",
    "locking_current",
    "roughness",
    "phase_imbalance",
)
RUNNING, FLOWING = 0.5, 0.1  # of the running current: above indication current, and above idle
EDGE = 0.3  # a sample within this band around RUNNING counts in part, so that times do not jump


class MotorRuns(NamedTuple):
    """A row per throw. Currents are magnitudes, and the mean over the phases unless said."""

    duration: np.ndarray  # in samples
    inrush: np.ndarray  # the highest sample of any phase in the first quarter
    step: np.ndarray  # the mean step between steady samples
    indication: np.ndarray  # the current that flows after the motor has stopped
    phases: np.ndarray  # (n, channels): each phase's steady current
    profile: np.ndarray  # (n, N_CELLS): the current in equal cells of the run

    def percent(self, currents: np.ndarray) -> np.ndarray:
        """Return `currents`, a row per throw, in percent of the steady current; 0 if dead."""
        steady = self.phases.mean(axis=1)
        return (100 * currents.T / np.where(steady > 0, steady, np.inf)).T


def motor_runs(samples: np.ndarray, bounds: np.ndarray) -> MotorRuns:
    """Measure each throw ``samples[:, bounds[i] : bounds[i + 1]]``; a dead one gets zeros."""
    n = len(bounds) - 1
    scalars, phases = np.zeros((4, n)), np.zeros((n, len(samples)))
    profile = np.zeros((n, N_CELLS))
    _measure(samples, bounds, np.abs(samples).mean(axis=0), scalars, phases, profile)
    return MotorRuns(scalars[0], scalars[1], scalars[2], scalars[3], phases, profile)


def throw_quantities(runs: MotorRuns) -> np.ndarray:
    """Return ``(n, len(QUANTITIES))``, with the throw time in samples."""
    currents = [runs.profile[:, cells].mean(axis=1) for cells in (UNLOCKING, MOVING, LOCKING)]
    imbalance = np.abs(runs.phases - runs.phases.mean(axis=1, keepdims=True)).max(axis=1)
    shares = [runs.percent(runs.step), runs.percent(imbalance)]
    return np.column_stack([runs.duration, runs.inrush, *currents, *shares])


@exact_kernel
def _measure(
    samples: np.ndarray,
    bounds: np.ndarray,
    levels: np.ndarray,
    scalars: np.ndarray,
    phases: np.ndarray,
    profile: np.ndarray,
) -> None:
    for throw in range(len(profile)):
        level = levels[bounds[throw] : bounds[throw + 1]]
        running = _running_current(level)
        if running == 0:
            continue
        start, stop = 0, len(level)
        while level[start] <= RUNNING * running:
            start += 1
        while level[stop - 1] <= RUNNING * running:
            stop -= 1
        length = stop - start
        first = length * STEADY.start // N_CELLS
        last = max(length * STEADY.stop // N_CELLS, first + 1)
        inrush = steps = 0.0
        for channel in range(len(samples)):
            run = samples[channel, bounds[throw] + start : bounds[throw] + stop]
            for t in range(length // 4 + 1):
                inrush = max(inrush, abs(run[t]))
            total = abs(run[first])
            for t in range(first + 1, last):
                total += abs(run[t])
                steps += abs(run[t] - run[t - 1])
            phases[throw, channel] = total / (last - first)
        scalars[0, throw] = _duration(level, start, stop, running)
        scalars[1, throw] = inrush
        scalars[2, throw] = steps / (len(samples) * max(last - first - 1, 1))
        scalars[3, throw] = _mean_above(level[stop + 1 :], FLOWING * running)
        average_equal_parts(level[start:stop], profile[throw])


@exact_kernel
def _running_current(level: np.ndarray) -> float:
    """Return the mean of the samples that are above half of it, which idle time cannot move."""
    total = roots = 0.0
    for value in level:
        total += value
        roots += np.sqrt(value)
    running = (total / roots) ** 2 if roots else 0.0  # a first guess that a spike hardly moves
    for _ in range(20):
        before, running = running, _mean_above(level, RUNNING * running)
        if running == before:
            break
    return running


@exact_kernel
def _mean_above(level: np.ndarray, threshold: float) -> float:
    total, count = 0.0, 0
    for value in level:
        if value > threshold:
            total += value
            count += 1
    return total / max(count, 1)


@exact_kernel
def _duration(level: np.ndarray, start: int, stop: int, running: float) -> float:
    duration = stop - start - 2.0
    for t in (start - 1, start, stop - 1, stop):
        if 0 <= t < len(level):
            duration += min(max((level[t] / running - RUNNING) / EDGE + 0.5, 0.0), 1.0)
    return duration
