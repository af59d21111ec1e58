"""Telling a fleet's rare healthy shapes from its faults."""

import numpy as np

from skpointmachine.kernels.neighbours import distance_blocks

MIN_FLEET = 20_000
MIN_RECURRENCE = 50  # throws alike, from which an unusual shape is taken to be a normal one
MAX_CANDIDATES = 8192
REACH = 2.0  # "alike" is within this many times a healthy curve's usual neighbourhood
SURROUNDINGS = 3.0  # in reaches
EVIDENT_FAULTS = 0.01  # scattered outliers, as a share of the fleet
BUDGET = 0.005  # share of such a fleet that may still be accepted


def find_recurring(
    outliers: np.ndarray, stands_for: float, common: np.ndarray, usual_reach: float, fleet_size: int
) -> np.ndarray:
    """Return the rows of `outliers` that belong to a tight, recurring shape.

    Each row stands for `stands_for` curves, and `common` is a sample of the other curves. Where
    many outliers are scattered, the fleet holds faults, whose commonest forms recur too; then
    only the most isolated clumps are accepted.
    """
    radius = REACH * usual_reach
    alike, around = _count_within(outliers, outliers, radius, SURROUNDINGS * radius)
    [alike_common] = _count_within(outliers, common, radius)
    is_apart = alike_common * fleet_size / len(common) < alike * stands_for  # not a mere fringe
    is_frequent = (alike - 1) * stands_for >= MIN_RECURRENCE
    recurring = np.flatnonzero(is_apart & is_frequent)
    if (len(outliers) - len(recurring)) * stands_for > EVIDENT_FAULTS * fleet_size:
        most_isolated = np.argsort(around[recurring] / alike[recurring], kind="stable")
        recurring = np.sort(recurring[most_isolated[: int(BUDGET * fleet_size / stands_for)]])
    return recurring


def _count_within(queries: np.ndarray, references: np.ndarray, *radii: float) -> np.ndarray:
    counts = np.empty((len(radii), len(queries)))
    for rows, squares in distance_blocks(queries, references):
        counts[:, rows] = [np.count_nonzero(squares < radius**2, axis=1) for radius in radii]
    return counts
