"""A whole curve in one cell."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from skpointmachine.io.cells import find_decimal, is_blank, kind_of, to_floats, to_text
from skpointmachine.io.layouts.channel_rows import describe_rows
from skpointmachine.io.layouts.values import choose_values
from skpointmachine.io.options import ReadOptions
from skpointmachine.io.roles import Roles, filter_rows, find_roles
from skpointmachine.io.samples import Reading, read_samples, stack_channels, unreadable
from skpointmachine.io.signal_set import SignalSet
from skpointmachine.io.table import OVERFLOW, OVERFLOW_PROBLEM, Table

_EXCEL_CELL_LIMIT = 32_767


def read_cells(table: Table, options: ReadOptions) -> SignalSet:
    """Read a table with a row per curve."""
    roles = find_roles(table, options)
    values = choose_values(table, roles, options, "curve")
    loaded = table.load(())
    frame = loaded[filter_rows(loaded, options, table.origin)]

    by_column = [_read_column(frame, name, roles, table, options) for name in values]
    readings = [stack_channels(parts, values) for parts in zip(*by_column, strict=True)]
    if roles.channel:
        options = replace(options, value_column=values[0])
    else:
        options = replace(options, channels=values)
    result = describe_rows(readings, frame.drop(columns=values), roles, table, options)
    channels = result.channels or (tuple(values) if table.has_header else None)
    return replace(result, channels=channels, n_filtered=len(loaded) - len(frame))


def _read_column(
    frame: pd.DataFrame, name: str, roles: Roles, table: Table, options: ReadOptions
) -> list[Reading]:
    texts = [cell[:1000] for cell in table.peek(name, 50) if isinstance(cell, str)]
    votes = Counter(_find_separator(text) for text in texts if kind_of(text) == "curve")
    separator = votes.most_common(1)[0][0] if votes else ","
    tokens = [token for text in texts for token in _split(text, separator)]
    decimal = "." if separator == "," else find_decimal(tokens, options.decimal, table.origin)
    counts = np.full(len(frame), np.nan)
    if roles.count:
        counts = to_floats(to_text(frame[roles.count[0]]).to_numpy())

    readings = []
    for cell, count, overflows in zip(frame[name], counts.tolist(), frame[OVERFLOW], strict=True):
        reading = unreadable(OVERFLOW_PROBLEM) if overflows else _read(cell, separator, decimal)
        if not reading.problem and count >= 0 and count != len(reading.samples):
            stated = f"{roles.count[0]} says {count:g}" if count < np.inf else "no readable count"
            reading = unreadable(f"{len(reading.samples)} samples, but {stated}")
        readings.append(reading)
    return readings


def _read(cell: Any, separator: str | None, decimal: str) -> Reading:
    if isinstance(cell, str) and len(cell) == _EXCEL_CELL_LIMIT:
        return unreadable("the curve was cut short at Excel's limit for a cell")
    if isinstance(cell, list | tuple | np.ndarray):
        return read_samples(cell.copy() if isinstance(cell, np.ndarray) else np.array(cell, object))
    return read_samples([] if is_blank(cell) else _split(str(cell), separator), decimal)


def _find_separator(curve: str) -> str | None:
    for separator in ";|":
        if separator in curve:
            return separator
    return None if len(re.findall(r"[\d.]\s+(?=[-+.\d])", curve)) > 1 else ","


def _split(curve: str, separator: str | None) -> list[str]:
    return curve.strip().strip("[](){}").split(separator)
