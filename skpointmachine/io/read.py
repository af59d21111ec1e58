"""Read signals from a file, a folder or a DataFrame."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeAlias, Unpack

import pandas as pd

from skpointmachine.io import limits
from skpointmachine.io.finish import Finisher
from skpointmachine.io.folder import FolderReader
from skpointmachine.io.formats import open_file
from skpointmachine.io.formats.parquet import open_parquet
from skpointmachine.io.formats.typed import open_frame
from skpointmachine.io.options import ReadKeywords, ReadOptions
from skpointmachine.io.paths import is_one_table, list_files, name_of
from skpointmachine.io.signal_set import SignalSet, join_sets
from skpointmachine.io.source import read_source
from skpointmachine.io.usual import Found
from skpointmachine.io.where import Where
from skpointmachine.progress import with_progress

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame
_PLACES_LISTED = 10


def read_signals(
    source: Source,
    *,
    on_error: Literal["raise", "keep"] = "raise",
    **options: Unpack[ReadKeywords],
) -> SignalSet:
    """Read signals, and what describes them, from an export.

    A layout that is evident is worked out. Where there are two readings, the error names the
    options that choose between them.

    Parameters
    ----------
    source : path or DataFrame
        A delimited text, workbook, Parquet, JSON Lines, MAT, TDMS, WAV, NPY, NPZ or ts file, a
        folder of them, or a table.
    on_error : {"raise", "keep"}, default="raise"
        Whether unreadable signals are an error that lists them, or are kept as empty arrays with
        the reason in the table's ``problem`` column.
    **options
        The fields of `ReadOptions`, such as ``layout``, ``channels``, ``id_column``, ``where``,
        ``scale`` and ``window``.

    Returns
    -------
    SignalSet
        The signals, and a table with a row for each.

    Raises
    ------
    FileNotFoundError
        If the path does not exist.
    ValueError
        If the source is damaged, ambiguous or too large, or a signal is unreadable.

    Examples
    --------
    >>> import pandas as pd
    >>> export = pd.DataFrame({"machine": ["W1", "W2"], "curve": ["0,350,225,0", "0,400,250"]})
    >>> throws = read_signals(export, scale=0.01)
    >>> throws.signals[1].tolist()
    [0.0, 4.0, 2.5]
    >>> throws.table["machine"].tolist()
    ['W1', 'W2']
    """
    (whole,) = _read(source, on_error, dict(options), in_parts=False)
    return whole


def iter_signals(
    source: Source,
    *,
    on_error: Literal["raise", "keep"] = "raise",
    **options: Unpack[ReadKeywords],
) -> Iterator[SignalSet]:
    """Read a source in parts, so that it need not fit in memory.

    The parts hold the signals of `read_signals` in the same order. Ids are unique and
    ``repeat_of`` holds across them, and each note is given once. Rows of a throw that lie far
    apart are held until the last of them is read.

    Parameters
    ----------
    source : path or DataFrame
        As for `read_signals`.
    on_error : {"raise", "keep"}, default="raise"
        As for `read_signals`. The error comes with the first part that has an unreadable signal.
    **options
        The fields of `ReadOptions`.

    Yields
    ------
    SignalSet
        The signals of about 16 MiB of the source.

    Examples
    --------
    >>> import pandas as pd
    >>> export = pd.DataFrame({"curve": ["0,350,225,0", "0,400,250"]})
    >>> sum(len(part) for part in iter_signals(export))
    2
    """
    yield from with_progress(_read(source, on_error, dict(options), in_parts=True), "Parts read")


def _read(
    source: Source, on_error: str, keywords: dict[str, Any], in_parts: bool
) -> Iterator[SignalSet]:
    if on_error not in ("raise", "keep"):
        raise ValueError(f"on_error= must be 'raise' or 'keep', not {on_error!r}.")
    options = ReadOptions(**keywords)
    origin = "DataFrame" if isinstance(source, pd.DataFrame) else str(Path(source))
    where, finisher = Where(options, origin), Finisher(options, origin)

    def finished(parts: list[SignalSet], is_last: bool) -> SignalSet:
        part = finisher.finish(join_sets(parts))
        if is_last:
            part.notes += finisher.last_notes(where.n_filtered)
            part.n_filtered = where.n_filtered
        if on_error == "raise":
            _refuse_unreadable(part.table)
        return part

    held, n_samples = list[SignalSet](), 0
    for found, plan in _open_and_cut(source, options, where, in_parts):
        if not len(found := where.signals(found, plan)):
            continue
        if in_parts and n_samples > limits.PART_BYTES // 32:
            yield finished(held, is_last=False)
            held, n_samples = [], 0
        held.append(found)
        n_samples += sum(signal.size for signal in found.signals)
        limits.check_size(origin, n_samples=n_samples)
    if not held:
        raise where.nothing_left()
    yield finished(held, is_last=True)


def _open_and_cut(
    source: Source, options: ReadOptions, where: Where, in_parts: bool
) -> Iterator[Found]:
    if isinstance(source, pd.DataFrame):
        yield from read_source(open_frame(source), options, where, in_parts)
        return
    path = Path(source)
    if not path.exists():
        raise FileNotFoundError(f"{path}: no such file or folder.")
    sizes, skipped = list_files(path) if path.is_dir() else ({}, [])
    if sizes and not is_one_table(path, list(sizes)):
        parts: Iterable[Found] = FolderReader(path, options, where, in_parts).read(sizes)
    else:
        opener = partial(open_parquet, parts=list(sizes)) if sizes else None
        parts = read_source(open_file(path, options, opener), options, where, in_parts)
    for found, plan in parts:
        if found.table["place"][0] == str(path) and found.table["id"][0] is None:
            found.table.loc[0, "id"] = name_of(path)
        yield replace(found, notes=skipped + found.notes), plan


def _refuse_unreadable(table: pd.DataFrame) -> None:
    bad = table[table["problem"] != ""]
    if len(bad):
        places = (bad["place"] + ": " + bad["problem"]).tolist()[:_PLACES_LISTED]
        if len(bad) > len(places):
            places.append(f"and {len(bad) - len(places)} more")
        raise ValueError(f"{len(bad)} of {len(table)} signals are unreadable: {'; '.join(places)}")
