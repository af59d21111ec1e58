"""A row per signal, with a sample in each column."""

from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from skpointmachine.io.cells import Cells, Floats, is_blank, to_floats
from skpointmachine.io.layouts.channel_rows import describe_rows
from skpointmachine.io.layouts.detect import MAX_CHANNELS
from skpointmachine.io.names import bare, find, numbered_runs, only, role_of
from skpointmachine.io.options import ReadOptions
from skpointmachine.io.roles import Roles, filter_rows, find_roles
from skpointmachine.io.samples import read_samples, stack_channels, unreadable
from skpointmachine.io.signal_set import SignalSet
from skpointmachine.io.table import OVERFLOW_PROBLEM, Table


def read_rows(table: Table, options: ReadOptions) -> SignalSet:
    """Read row by row, so that one long signal never pads the others."""
    roles = find_roles(table, options)
    if table.has_header:
        runs = _named_samples(table, roles, options)
    else:
        runs = {"": _unnamed_samples(table, roles, options)}
        options = replace(
            options, label_column="".join(roles.label), id_column=roles.id or options.id_column
        )
    if not all(runs.values()):
        raise ValueError(f"{table.origin}: has no columns of samples.")

    # Numbered columns that were not picked are other channels, not descriptions.
    long_runs = [run for run in numbered_runs(table.names).values() if len(run) > MAX_CHANNELS]
    samples = set(chain(*runs.values(), *(long_runs if table.has_header else ())))
    others = [name for name in table.names if name not in samples or name in roles.columns()]
    other_positions = [table.positions[name] for name in others]
    pickers = [_picker(table, run, may_overflow=len(runs) == 1) for run in runs.values()]
    may_overflow = isinstance(pickers[0], slice) and pickers[0].stop is None

    readings, details, stems, width = [], {}, list(runs), len(table.names)
    for number, row in table.rows():
        details[number] = _pick(row, other_positions)
        if not may_overflow and not all(map(is_blank, row[width:])):
            readings.append(unreadable(OVERFLOW_PROBLEM))
            continue
        parts = [read_samples(_pick(row, picker), table.decimal) for picker in pickers]
        readings.append(stack_channels(parts, stems))

    frame = pd.DataFrame(list(details.values()), list(details), others, dtype=object)
    by_role = frame.assign(label=frame[roles.label[0]]) if roles.label else frame
    keep = filter_rows(by_role, options, table.origin)
    readings = [reading for reading, is_kept in zip(readings, keep, strict=True) if is_kept]
    result = describe_rows(readings, frame[keep], roles, table, options)
    channels = result.channels or (tuple(stems) if options.channels and table.has_header else None)
    return replace(result, channels=channels, n_filtered=int((~keep).sum()))


def _picker(table: Table, run: list[str], *, may_overflow: bool) -> slice | list[int]:
    """Prefer a slice. One that reaches the last column takes whatever follows in a longer row."""
    positions = [table.positions[name] for name in run]
    start, stop = positions[0], positions[-1] + 1
    if positions != list(range(start, stop)):
        return positions
    return slice(start, None if may_overflow and stop == len(table.names) else stop)


def _pick(row: Cells, picker: slice | list[int]) -> Any:
    if isinstance(picker, slice):
        return row[picker]
    return [row[at] if at < len(row) and row[at] is not pd.NA else "" for at in picker]


def _named_samples(table: Table, roles: Roles, options: ReadOptions) -> dict[str, list[str]]:
    """Return the numbered columns of each channel, such as A0, A1, ... and B0, B1, ..."""
    free = [name for name in table.names if name not in roles.columns()]
    runs = numbered_runs(free)
    if not runs:
        return {"": [name for name in free if not role_of(name) and table.kind(name) == "number"]}
    if options.channels and not roles.channel:
        stems = [
            find(bare(name), list(runs), "channels", table.origin) for name in options.channels
        ]
    else:
        longest = max(map(len, runs.values()))
        stems = [stem for stem, run in runs.items() if 2 * len(run) > longest]
        stems = [only(stems, "the prefix of the samples", "channels", table.origin)]
    return {stem: runs[stem] for stem in stems}


def _unnamed_samples(table: Table, roles: Roles, options: ReadOptions) -> list[str]:
    """Return the columns of samples, and add to `roles` what the columns around them are."""
    is_optional = set(roles.label) <= set(options.optional_columns or ())
    if is_optional and _has_fractions(table, roles.label):  # This export has no labels.
        roles.label.clear()
    taken = set(roles.columns())
    free = [name for name in table.names if name not in taken]
    words = []
    for end in (0, -1):
        while free and table.kind(free[end]) == "text":
            words.append(free.pop(end))
    is_open = options.label_column is None

    for name in words:
        cells = [str(cell) for cell in table.peek(name)]
        if not roles.time and cells[0][:1].isdigit() and ":" in cells[0]:
            roles.time.append(name)
        elif not roles.id and len(set(cells)) == len(cells) and any(map(str.isdigit, cells[0])):
            roles.id.append(name)
        elif is_open and not roles.label:
            roles.label.append(name)

    if free and not roles.id and options.id_column is None:
        first = _numbers(table, free[0])
        counts_rows = len(first) > 3 and first[0] in (0, 1) and (np.diff(first) == 1).all()
        if counts_rows and (is_open or _has_fractions(table, free[1:])):
            roles.id.append(free.pop(0))
    if free and is_open and not roles.label:
        roles.label += _find_numeric_label(table, free)
    if is_open and roles.label:
        table.notes.append(f"Took column {roles.label[0]} for the label.")
    return [name for name in free if name not in roles.label]


def _find_numeric_label(table: Table, free: list[str]) -> list[str]:
    """A label is plain where a few whole numbers recur in front of samples with fractions."""

    def recurs(name: str) -> bool:
        numbers = _numbers(table, name)
        is_full = len(numbers) == len(table.head)
        return is_full and 1 < len(set(numbers)) < len(numbers) and not (numbers % 1).any()

    if _has_fractions(table, free[:1]):
        if not (recurs(free[-1]) and _has_fractions(table, free[-2:-1])):
            return []
        doubt = free[-1]
    elif recurs(free[0]) and _has_fractions(table, free[1:2]):
        return free[:1]
    else:
        doubt = free[0]
    raise ValueError(
        f"{table.origin}: column {doubt} holds whole numbers, which could be labels, ids or "
        f"samples. Pass label_column={doubt}, id_column={doubt} or, for samples, label_column=''."
    )


def _numbers(table: Table, name: str) -> Floats:
    numbers = to_floats(table.peek(name), table.decimal)
    return numbers[np.isfinite(numbers)]


def _has_fractions(table: Table, names: list[str]) -> bool:
    return any((_numbers(table, name) % 1).any() for name in names[:50])
