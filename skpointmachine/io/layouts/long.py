"""A row per sample: many signals told apart by an id, or a single recording."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skpointmachine.io.cells import Floats, to_floats, to_text
from skpointmachine.io.layouts.channel_rows import choose_channels, gather_channels, number_groups
from skpointmachine.io.layouts.values import choose_values
from skpointmachine.io.names import listing, role_of
from skpointmachine.io.options import ReadOptions
from skpointmachine.io.roles import Roles, describe, filter_rows, find_roles, join_time
from skpointmachine.io.samples import Reading, read_samples, stack_channels, unreadable
from skpointmachine.io.signal_set import SignalSet
from skpointmachine.io.table import OVERFLOW, OVERFLOW_PROBLEM, Table
from skpointmachine.io.times import UNIX_SECONDS, to_ticks


def read_long(table: Table, options: ReadOptions) -> SignalSet:
    """Read the "long" layout, or the "recording" layout, which is the same without an id."""
    is_recording = options.layout != "long"
    roles = find_roles(
        table, replace(options, id_column=()) if is_recording else options, must_identify=True
    )
    if not is_recording and not roles.id:
        raise ValueError(
            f"{table.origin}: name the column that tells signals apart with id_column=. "
            f"There are {listing(table.names)}."
        )
    values = choose_values(table, roles, options, "number")
    keys = [*roles.id, *roles.machine, *roles.label, *roles.channel]
    numeric = [name for name in table.names if name not in keys and table.kind(name) == "number"]
    loaded = table.load(numeric)
    keep = filter_rows(loaded, options, table.origin)
    frame = loaded if keep.all() else loaded[keep]

    identity = [to_text(frame[name]) for name in roles.id]
    owner = [to_text(frame[name], merge_case=True) for name in roles.machine]
    channel = [to_text(frame[name], merge_case=True) for name in roles.channel]
    throws = number_groups(identity + owner, len(frame))
    traces = number_groups([pd.Series(throws), *channel], len(frame)) if channel else throws
    clock, ticks = _find_clock(frame, traces, roles, values, table, options)
    order = np.lexsort((traces,) if ticks is None else (ticks, traces))

    flaws = {OVERFLOW_PROBLEM: frame[OVERFLOW].to_numpy(bool)}
    flaws |= {
        f"no {name}": key.isna().to_numpy() for name, key in zip(roles.id, identity, strict=True)
    }
    if ticks is not None:
        flaws[f"no readable {clock}"] = ~np.isfinite(ticks)
    for name in roles.label:
        labels = pd.factorize(to_text(frame[name], merge_case=True))[0]
        usual = pd.Series(labels).groupby(traces).transform("max").to_numpy()
        flaws[f"another {name} in the same signal (see id_column=)"] = (labels >= 0) & (
            labels != usual
        )
    is_dated = bool(clock) and table.kind(clock) == "text"
    readings, starts = _read_traces(frame, values, order, traces, ticks, is_dated, flaws, table)

    channels = values
    if channel:
        channels = choose_channels(channel[0], options.channels, table)
        readings, first = gather_channels(
            readings, throws[starts], channel[0].iloc[starts], channels
        )
        starts = starts[first]
        options = replace(options, channel_column=roles.channel[0], value_column=values[0])
    is_elapsed = ticks is not None and not is_dated and not (ticks > UNIX_SECONDS[0]).any()
    if is_elapsed and clock in roles.time:
        roles.time.clear()  # Elapsed seconds order the samples but do not date the signal.

    details = _constant_columns(frame.drop(columns=values + roles.channel), throws, starts, roles)
    result = describe(readings, details, roles, table, replace(options, channels=channels))
    if not is_recording:  # Without its id column, a long table would read as one long signal.
        ids = {*roles.id, *(options.id_column or ())}
        optional = [name for name in result.options.optional_columns or () if name not in ids]
        result.options = replace(
            result.options, id_column=roles.id, optional_columns=optional or None
        )
    names = tuple(channels) if table.has_header else None
    return replace(result, channels=names, n_filtered=len(loaded) - len(frame))


def _find_clock(
    frame: pd.DataFrame,
    traces: NDArray[np.intp],
    roles: Roles,
    values: Sequence[str],
    table: Table,
    options: ReadOptions,
) -> tuple[str, Floats | None]:
    """Return the time or index column that best tells the samples of a signal apart."""
    if options.time_column == "":
        return "", None
    taken = {*roles.columns(), *values}
    others = [name for name in table.names if name not in taken and table.kind(name) == "number"]
    names = roles.time[-1:] + [
        n for role in ("time", "index") for n in others if role_of(n) == role
    ]
    clocks = []
    for name in names:
        column = join_time(frame, roles) if name in roles.time[1:] else frame[name]
        ticks = to_ticks(column, table.decimal, options.dayfirst, table.origin)
        n_distinct = 0
        if len(names) > 1:
            n_distinct = number_groups([pd.Series(traces), pd.Series(ticks)], len(frame)).max()
        clocks.append((n_distinct, name, ticks))
    return max(clocks, key=lambda clock: clock[0])[1:] if clocks else ("", None)


def _read_traces(
    frame: pd.DataFrame,
    values: Sequence[str],
    order: NDArray[np.intp],
    traces: NDArray[np.intp],
    ticks: Floats | None,
    is_dated: bool,
    flaws: dict[str, NDArray[np.bool_]],
    table: Table,
) -> tuple[list[Reading], NDArray[np.intp]]:
    """Read each trace from the rows in `order`, and return where each reading starts."""
    cells = [frame[name].to_numpy() for name in values]
    numbers = [to_floats(column, table.decimal) for column in cells]
    row_numbers = frame.index.to_numpy()
    problems = {}
    for flaw, is_flawed in flaws.items():
        flawed, first = np.unique(traces[is_flawed], return_index=True)
        for trace, row in zip(flawed, row_numbers[is_flawed][first], strict=True):
            problems[trace] = f"row {row} has {flaw}"

    def read(rows: NDArray[np.intp]) -> Reading:
        parts = [read_samples(column[rows]) for column in numbers]
        if any(part.problem for part in parts):  # Only the cells as written can say why.
            parts = [read_samples(c[rows], table.decimal, row_numbers[rows]) for c in cells]
        return stack_channels(parts, values)

    readings, starts = [], []
    for trace, (start, stop) in enumerate(pairwise([0, *np.bincount(traces).cumsum()])):
        rows = order[start:stop]
        if trace in problems:
            copies = [unreadable(problems[trace])]
        elif ticks is None or (steps := np.diff(ticks[rows])).all():
            copies = [read(rows)]
        elif turns := _exact_repeats(rows, ticks, numbers):
            copies = [read(turn) for turn in turns]
        elif is_dated and _is_coarse_clock(rows, ticks):
            copies = [read(rows)]
        else:
            one, other = row_numbers[rows[np.argmin(steps) :][:2]]
            hint = "see id_column=, or pass time_column='' to keep the order of the rows"
            copies = [unreadable(f"rows {one} and {other} have the same time ({hint})")]
        readings += copies
        starts += [rows[0]] * len(copies)
    return readings, np.array(starts, dtype=np.intp)


def _is_coarse_clock(rows: NDArray[np.intp], ticks: Floats) -> bool:
    """Whether rows in order share times because the clock ticks slower than the sampling.

    Two to four rows to a time are more likely to be channels or signals that nothing tells apart.
    """
    counts = np.unique(ticks[rows], return_counts=True)[1]
    return bool((np.diff(rows) > 0).all() and (len(counts) == 1 or counts.max() > 4))


def _exact_repeats(
    rows: NDArray[np.intp], ticks: Floats, numbers: Sequence[Floats]
) -> list[NDArray[np.intp]]:
    """Split rows in time order into the copies of a signal that was exported more than once."""
    counts = np.unique(ticks[rows], return_counts=True)[1]
    if len(counts) < 2 or (counts != counts[0]).any():
        return []
    turns = rows.reshape(-1, counts[0]).T
    return list(turns) if all((c[turns] == c[turns[0]]).all() for c in numbers) else []


def _constant_columns(
    frame: pd.DataFrame, throws: NDArray[np.intp], starts: NDArray[np.intp], roles: Roles
) -> pd.DataFrame:
    """Return a row per signal, without the columns that change from sample to sample."""
    details = {}
    for name in frame.columns.drop(OVERFLOW):
        if name in roles.time:
            details[name] = frame[name].iloc[starts].to_numpy()
            continue
        column = to_text(frame[name]) if frame[name].dtype == object else frame[name]
        first = column.groupby(throws).first().to_numpy()
        filled = column.notna().to_numpy()
        if name in roles.columns() or (column[filled] == first[throws[filled]]).all():
            details[name] = first[throws[starts]]
    return pd.DataFrame(details, index=frame.index[starts])
