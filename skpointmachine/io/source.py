"""Read one file or DataFrame in whichever layout it has."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from skpointmachine.io.binary import LOADERS, Arrays, open_binary
from skpointmachine.io.delimited import open_delimited
from skpointmachine.io.layouts.arrays import read_arrays
from skpointmachine.io.layouts.cell import read_cells
from skpointmachine.io.layouts.detect import detect_layout
from skpointmachine.io.layouts.long import read_long
from skpointmachine.io.layouts.rows import read_rows
from skpointmachine.io.limits import check_size
from skpointmachine.io.options import ReadOptions
from skpointmachine.io.roles import filter_rows
from skpointmachine.io.signal_set import SignalSet
from skpointmachine.io.table import Table, table_from_frame

SUFFIXES = (".csv", ".tsv", ".txt", ".dat", *LOADERS)
_UNSUPPORTED = (".xls", ".ods", ".zip", ".gz", ".h5", ".hdf5", ".pkl", ".pickle", ".json", ".pdf")
_READERS = {"cell": read_cells, "rows": read_rows}


def read_file(path: Path, options: ReadOptions) -> SignalSet:
    """Read a file. Any suffix that is not known to be something else means text."""
    suffix = path.suffix.lower()
    if suffix in _UNSUPPORTED or not path.is_file():
        raise ValueError(f"{path}: is not a supported file. Use one of {', '.join(SUFFIXES)}.")
    check_size(path, n_bytes=path.stat().st_size)
    source = open_binary(path, options) if suffix in LOADERS else open_delimited(path, options)
    if isinstance(source, Arrays):
        result = filter_signals(read_arrays(source, options), options, str(path))
    else:
        result = _read_table(source, options)
    if len(result) == 1 and (isinstance(source, Arrays) or result.options.layout == "recording"):
        result.table["id"], result.table["place"] = path.stem, str(path)
    return result


def read_frame(frame: pd.DataFrame, options: ReadOptions) -> SignalSet:
    """Read a DataFrame."""
    return _read_table(table_from_frame(frame, options, "DataFrame"), options)


def filter_signals(result: SignalSet, options: ReadOptions, origin: str) -> SignalSet:
    """Apply `where` to the table of signals, for sources that have no rows of their own."""
    keep = filter_rows(result.table, options, origin)
    signals = [signal for signal, is_kept in zip(result.signals, keep, strict=True) if is_kept]
    table = result.table[keep].reset_index(drop=True)
    return replace(result, signals=signals, table=table, n_filtered=len(result) - len(signals))


def _read_table(table: Table, options: ReadOptions) -> SignalSet:
    layout = options.layout or detect_layout(table, options)
    if layout == "folder":
        layout = "recording"
    if layout == "recording" and not table.has_header and len(table.head) == 1:
        # A recording written across the page: every cell is a sample.
        result = read_rows(table, replace(options, label_column=""))
        return replace(result, options=replace(options, layout=layout))
    return _READERS.get(layout, read_long)(table, replace(options, layout=layout))
