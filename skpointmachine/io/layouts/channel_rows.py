"""Gather channels that are stored apart, each marked in a channel column, into signals."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skpointmachine.io.cells import spell, to_text
from skpointmachine.io.names import find, fold, listing, matches
from skpointmachine.io.options import ReadOptions
from skpointmachine.io.roles import Roles, describe, join_time, read_times
from skpointmachine.io.samples import Reading, stack_channels, unreadable
from skpointmachine.io.signal_set import SignalSet
from skpointmachine.io.table import OVERFLOW, Table


def number_groups(keys: Sequence[pd.Series], n_rows: int) -> NDArray[np.intp]:
    """Number the distinct combinations of keys in the order that they first appear."""
    groups = np.zeros(n_rows, dtype=np.intp)
    for key in keys:
        codes, distinct = pd.factorize(key)
        groups = pd.factorize(groups * (len(distinct) + 1) + codes + 1)[0]
    return groups


def choose_channels(channel: pd.Series, wanted: Sequence[str] | None, table: Table) -> list[str]:
    """Return the values of the channel column to read, in an order that no export changes."""
    origin, counts = table.origin, channel.value_counts()
    present = sorted(counts.index, key=lambda name: (len(name), fold(name)))
    if not present:
        raise ValueError(f"{origin}: the channel column is empty. See channel_column=.")
    if not wanted:
        # A stray value must not make every other throw lack a channel.
        rare = [name for name in present if 2 * counts[name] < counts.max()]
        if rare:
            table.notes.append(f"Left out channel {listing(rare)}, which few signals have.")
        return [name for name in present if name not in rare]
    names = [spell(name) or "" for name in wanted]
    if not any(matches(name, present) for name in names):
        raise ValueError(
            f"{origin}: channels= asks for {listing(wanted)}, but there are {listing(present)}."
        )
    return [
        find(name, present, "channels", origin) if matches(name, present) else name
        for name in names
    ]


def gather_channels(
    readings: Sequence[Reading], groups: NDArray[np.intp], channel: pd.Series, names: Sequence[str]
) -> tuple[list[Reading], NDArray[np.intp]]:
    """Return the signals, and the position of the first reading of each.

    A channel that comes again within a group starts another signal: a throw exported twice is
    two throws.
    """
    position = pd.Index(names).get_indexer(pd.Index(channel))
    rows = pd.DataFrame({"group": groups, "position": position})
    # Rows of channels that nobody asked for still show that their throw exists.
    turn = rows.groupby(["group", "position"]).cumcount().where(position >= 0, 0)
    signal = number_groups([rows["group"], turn], len(rows))
    first = np.unique(signal, return_index=True)[1]
    members = np.full((len(first), len(names)), -1)
    members[signal[position >= 0], position[position >= 0]] = np.flatnonzero(position >= 0)

    # With a row lost from a group of several throws, the rest may be paired wrongly.
    doubtful = np.isin(groups[first], groups[first][(members < 0).any(axis=1)])
    signals = []
    for parts, is_doubtful in zip(members.tolist(), doubtful, strict=True):
        if missing := [name for name, part in zip(names, parts, strict=True) if part < 0]:
            hint = "see channels= and channel_column="
            signals.append(unreadable(f"lacks channel {listing(missing, 5)} ({hint})"))
        elif is_doubtful:
            signals.append(unreadable("cannot be told apart from a throw that lacks a channel"))
        else:
            signals.append(stack_channels([readings[part] for part in parts], names))
    return signals, first


def describe_rows(
    readings: Sequence[Reading],
    details: pd.DataFrame,
    roles: Roles,
    table: Table,
    options: ReadOptions,
) -> SignalSet:
    """Make signals of one reading per row, gathering the rows that are channels of one throw."""
    if not roles.channel:
        if options.channel_column is None and (roles.id or (roles.machine and roles.time)):
            groups = _group_rows(details, roles, table, options)
            _refuse_unnamed_channels(details, groups, roles, table)
        return describe(readings, details, roles, table, options)

    channel = to_text(details[roles.channel[0]], merge_case=True)
    names = choose_channels(channel, options.channels, table)
    groups = _group_rows(details, roles, table, options)
    signals, first = gather_channels(readings, groups, channel, names)
    details = details.iloc[first].drop(columns=roles.channel)
    options = replace(options, channels=names, channel_column=roles.channel[0])
    return replace(describe(signals, details, roles, table, options), channels=tuple(names))


def _group_rows(
    frame: pd.DataFrame, roles: Roles, table: Table, options: ReadOptions
) -> NDArray[np.intp]:
    """Give the rows of one throw one number."""
    keys = [to_text(frame[name], merge_case=True) for name in roles.machine]
    if roles.time and not (options.id_column and roles.id):
        times, _ = read_times(frame, roles, table, options)
        keys += [times, join_time(frame[times.isna()], roles).reindex(frame.index)]
    groups = number_groups([*keys, *(to_text(frame[name]) for name in roles.id)], len(frame))
    if roles.channel and roles.time and not options.id_column and groups.max() + 1 == len(frame):
        roles.id.clear()  # The id numbers the rows and not the throws.
        groups = number_groups(keys, len(frame))
    return groups


def _refuse_unnamed_channels(
    details: pd.DataFrame, groups: NDArray[np.intp], roles: Roles, table: Table
) -> None:
    """Stop where most throws have several rows and a column could be telling channels apart."""
    n_throws = groups.max() + 1
    if len(details) < 2 * n_throws:
        return
    candidates = [
        name
        for name in details.columns.difference([*roles.columns(), OVERFLOW])
        if number_groups([pd.Series(groups), to_text(details[name])], len(groups)).max() + 1
        >= 2 * n_throws
    ]
    if candidates:
        raise ValueError(
            f"{table.origin}: each throw has several rows, which differ in {listing(candidates)}. "
            "Name the column of channels with channel_column=, or pass channel_column=''."
        )
