"""From the state of each series to one finding for each machine."""

import numpy as np
import pandas as pd

from skpointmachine.monitoring.blocks import DAY, NEVER, codes_of
from skpointmachine.monitoring.faults import faintness
from skpointmachine.monitoring.rules import Rules, Settings
from skpointmachine.monitoring.state import ACT, OK, WATCH, State
from skpointmachine.monitoring.wording import date_in_words, fault_in_words, name_of, trend_in_words

COLUMNS = ["machine", "status", "deviation", "since", "reason"]
LEARNING = OK - 1
STATUSES = np.array(["learning", "ok", "watch", "act"])
LISTED = ("act", "watch")
# A fault in one signal has these times the deviation of `act`, to rank above most slow wear.
SUDDEN, GROSSEST = 3, 10


def findings(state: State, now: int, settings: Settings) -> pd.DataFrame:
    """Return the worklist at the time `now`, with the series and quantity behind each row."""
    rules, n_learnt = settings.rules, state.by_machine(state.n_learnt)
    heard, is_silent = _silence(state, now, rules)
    is_faulty = state.ends_in_fault | (state.fault_time // DAY + rules.hold_days >= now // DAY)
    is_trend = state.status != OK
    faintest, share = faintness(state, settings)
    is_faint = share < rules.faint
    is_faulty &= ~is_faint  # the ups and downs of noise are no news
    cases = [is_faint, is_faulty, is_trend, is_silent, n_learnt < rules.learning_signals]
    status = np.select(cases, [ACT, ACT, state.status, WATCH, LEARNING], OK)

    # A warning outlasts its threshold a little, and still ranks above what is not listed.
    least = np.select([status == ACT, status == WATCH], [rules.act, 1], 0)
    grossness = np.where(is_faulty, SUDDEN + np.nan_to_num(np.abs(state.fault_change)), 1)
    deviation = np.maximum(state.deviation, least * grossness.clip(None, GROSSEST))
    # The worst direction may change from day to day; the machine's date must not.
    listed = _earliest(state, np.where(is_trend, state.listed, NEVER))
    maintained = state.by_machine(state.maintained, np.maximum)
    began = np.where(maintained == NEVER, _earliest(state, state.first_time), maintained)
    since = np.select(cases, [state.learning_from, state.faulty_from, listed, heard, began], NEVER)

    machines = codes_of(state.machine)[0]
    order = np.lexsort([-np.abs(state.change), ~is_trend, machines, -deviation, -status])
    rows = order[np.sort(np.unique(machines[order], return_index=True)[1])]

    def reason(row: int) -> str:
        if status[row] == OK:
            return "within its normal"
        if status[row] == LEARNING:
            cause = "new" if maintained[row] == NEVER else "maintained"
            progress = f"{n_learnt[row]} of {rules.learning_signals} signals learnt"
            return f"{cause} on {date_in_words(since[row], now)}, {progress}"
        said = []
        if is_faint[row]:
            size = f"{name_of(faintest[row], settings)} under {rules.faint:.0%} of the fleet's"
            said = [f"{size} since {date_in_words(since[row], now)}", state.direction[row]]
        elif is_faulty[row]:
            said = [fault_in_words(state, row, now, settings), state.direction[row]]
        elif is_trend[row]:
            said = [trend_in_words(state, row, since[row], now, settings), state.direction[row]]
        if is_silent[row]:
            said.append(f"silent since {date_in_words(heard[row], now)}")
        return ", ".join(filter(None, said))

    quantity = np.select([is_faint, is_faulty], [faintest, state.fault_quantity], state.quantity)
    return pd.DataFrame(
        {
            "machine": state.machine[rows],
            "status": STATUSES[status[rows] - LEARNING],
            "deviation": deviation[rows],
            "since": since[rows].astype("datetime64[us]"),
            "reason": np.array([reason(row) for row in rows], str),
            "series": rows,
            "quantity": quantity[rows],
            "is_fault": is_faulty[rows],
        }
    )


def _earliest(state: State, times: np.ndarray) -> np.ndarray:
    latest = np.iinfo(np.int64).max
    return state.by_machine(np.where(times == NEVER, latest, times), np.minimum)


def _silence(state: State, now: int, rules: Rules) -> tuple[np.ndarray, np.ndarray]:
    """Return when each machine was last heard, and whether that is long ago by its own habits."""
    first = _earliest(state, state.first_time)
    heard = np.maximum(state.by_machine(state.last_time, np.maximum), first)
    n_gaps = np.maximum(state.by_machine(state.n_signals) - 1, 1)
    usual = (heard - first) / n_gaps * (1 + rules.start_signals / n_gaps)  # few gaps say little
    # One day's signals show no habit yet, and one long outage must not hide the next.
    longest = rules.silent_longest_gaps * state.by_machine(state.longest_gap, np.maximum)
    patience = rules.silent_most_days * DAY
    longest = np.where(longest > 0, longest, patience).clip(rules.silent_days * DAY, patience)
    resumed = np.maximum(heard, state.by_machine(state.maintained, np.maximum))
    return heard, now - resumed > np.maximum(rules.silent_usual_gaps * usual, longest)
