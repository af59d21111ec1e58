"""Single signals that are faults in themselves."""

import numpy as np

from skpointmachine.kernels.trend_sums import Sums
from skpointmachine.monitoring.arrivals import first_of_each
from skpointmachine.monitoring.blocks import DAY, NEVER, Block, rounded, take
from skpointmachine.monitoring.quantities.quantity import SIGNAL_UNIT
from skpointmachine.monitoring.rules import TINY, Settings
from skpointmachine.monitoring.state import State


def gross_distances(noise: np.ndarray, settings: Settings) -> np.ndarray:
    """Return how far one signal must be off to be a fault: large in itself, and beyond noise."""
    factors = settings.each("gross")
    least = np.log(np.where(factors > 0, factors, np.inf))
    return np.maximum(least, settings.rules.gross * noise)


def check_limits(state: State, block: Block, series: np.ndarray, settings: Settings) -> None:
    """Note the signals that are beyond one of the user's fixed limits."""
    for column, quantity in enumerate(settings.quantities):
        if quantity.name in settings.limits:
            # Rounded as the values are, so that one that is at its limit is within it.
            low, high = rounded(
                np.multiply(settings.limits[quantity.name], settings.per_unit(column))
            )
            values = block[quantity.name]
            rows = np.flatnonzero((values < low) | (values > high))
            found = np.full(len(rows), column), values[rows], np.full(len(rows), np.nan)
            _note_faults(state, series[rows], block["time"][rows], *found, settings)


def without_dead(
    state: State, block: Block, series: np.ndarray, settings: Settings
) -> tuple[Block, np.ndarray]:
    """Note the signals that are flat or lack a phase: they must never become a normal."""
    vital = np.flatnonzero(settings.each("gross"))
    is_dead = np.all([block[settings.quantities[column].name] == 0 for column in vital], axis=0)
    columns = np.full(len(is_dead), vital[0])
    for column, quantity in enumerate(settings.quantities):
        if quantity.dead_below:
            is_lost = ~is_dead & (block[quantity.name] < quantity.dead_below)
            columns[is_lost], is_dead = column, is_dead | is_lost
    if not (n := is_dead.sum()):
        return block, series
    found = columns[is_dead], np.zeros(n), np.full(n, np.log(TINY))
    _note_faults(state, series[is_dead], block["time"][is_dead], *found, settings)
    return take(block, ~is_dead), series[~is_dead]


def note_gross(
    state: State,
    series: np.ndarray,
    times: np.ndarray,
    logarithms: np.ndarray,
    sums: Sums,
    settings: Settings,
) -> None:
    """Note the signals that were grossly off, which are the last of a day's faults."""
    rows = np.flatnonzero(sums.fault >= 0)
    columns = sums.fault[rows]
    values = settings.measured(logarithms[rows])[np.arange(len(rows)), columns]
    _note_faults(state, series[rows], times[rows], columns, values, sums.change[rows], settings)
    state.ends_in_fault = (state.fault_time == state.last_time) & (state.fault_time != NEVER)


def _note_faults(
    state: State,
    series: np.ndarray,
    times: np.ndarray,
    quantities: np.ndarray,
    values: np.ndarray,
    changes: np.ndarray,
    settings: Settings,
) -> None:
    """Keep each series' latest fault, and the time from which faults have kept it listed."""
    rows, first = first_of_each(series, times)
    hold = (settings.rules.hold_days + 1) * DAY
    goes_on = (state.fault_time[rows] != NEVER) & (
        (first - hold < state.fault_time[rows]) | state.ends_in_fault[rows]
    )
    state.faulty_from[rows] = np.where(goes_on, np.minimum(state.faulty_from[rows], first), first)
    rows, last = first_of_each(series[::-1], np.arange(len(series))[::-1])
    is_later = times[last] >= state.fault_time[rows]
    rows, last = rows[is_later], last[is_later]
    state.fault_time[rows], state.fault_quantity[rows] = times[last], quantities[last]
    state.fault_value[rows], state.fault_change[rows] = values[last], changes[last]


def faintness(state: State, settings: Settings) -> tuple[np.ndarray, np.ndarray]:
    """Return the size in which each series' normal is least beside the fleet's, and that share.

    A machine that has never shown anything but noise does not depart from its own normal.
    """
    sizes = np.flatnonzero((settings.each("unit") == SIGNAL_UNIT) & (settings.each("gross") > 0))
    normal = state.average(state.normal)
    levels, is_known = normal.level[:, sizes], normal.weight > 0
    if not is_known.any():
        return np.zeros(len(state), int), np.ones(len(state))
    shares = np.exp(levels - np.quantile(levels[is_known], 0.5, axis=0, method="higher"))
    return sizes[shares.argmin(axis=1)], np.where(is_known, shares.min(axis=1), 1)
