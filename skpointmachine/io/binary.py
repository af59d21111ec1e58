"""Open workbooks, Parquet files and files of arrays."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skpointmachine.io.cells import kind_of
from skpointmachine.io.limits import TooLargeError, check_size, check_unzipped_size
from skpointmachine.io.matlab import load_mat
from skpointmachine.io.names import bare, find, only
from skpointmachine.io.options import ReadOptions
from skpointmachine.io.table import Table, table_from_frame, table_from_rows

_RATE_NAMES = ("fs", "sr", "samplerate", "samplingrate", "samplingfrequency")


@dataclass
class Arrays:
    """The variables of a MAT, NPY, NPZ or WAV file."""

    origin: str
    variables: dict[str, NDArray[Any]]
    sampling_rate: float | None = None


def open_binary(path: Path, options: ReadOptions) -> Table | Arrays:
    """Open a file by its suffix, which must be in `LOADERS`."""
    suffix = path.suffix.lower()
    try:
        content = LOADERS[suffix](path)
    except (TooLargeError, ImportError, PermissionError):
        raise
    except Exception as error:  # Each library has many ways to fail on damaged bytes.
        reason = " ".join(str(error).split()) or type(error).__name__
        raise ValueError(f"{path}: is not a readable {suffix} file: {reason}") from error

    if suffix == ".parquet":
        return table_from_frame(content, options, str(path))
    if suffix in (".xlsx", ".xlsm"):
        return table_from_rows(content[_choose_sheet(content, options, path)], options, str(path))
    arrays = Arrays(str(path), content)
    for name, value in content.items():
        if bare(name) in _RATE_NAMES and value.size == 1 and value.dtype.kind in "fiu":
            arrays.sampling_rate = float(value.item()) if 0 < value.item() < math.inf else None
    return arrays


def _choose_sheet(sheets: dict[str, list[list[Any]]], options: ReadOptions, path: Path) -> str:
    if options.sheet:
        return find(options.sheet, list(sheets), "sheet", str(path))
    with_values = [
        name
        for name, rows in sheets.items()
        if any(kind_of(cell) in ("number", "curve") for row in rows[:100] for cell in row)
    ]
    return only(with_values or list(sheets)[:1], "the sheet of signals", "sheet", str(path))


def _load_workbook(path: Path) -> dict[str, list[list[Any]]]:
    check_unzipped_size(path)
    sheets = pd.read_excel(
        path, sheet_name=None, header=None, dtype=object, na_filter=False, engine="calamine"
    )
    return {name: sheet.to_numpy().tolist() for name, sheet in sheets.items()}


def _load_parquet(path: Path) -> pd.DataFrame:
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path) as file:
        groups = [file.metadata.row_group(at) for at in range(file.num_row_groups)]
        columns = [group.column(at) for group in groups for at in range(group.num_columns)]
        check_size(
            path,
            n_bytes=sum(group.total_byte_size for group in groups),
            n_samples=sum(column.num_values for column in columns),
        )
        frame: pd.DataFrame = file.read().to_pandas()
    return frame


def _load_wav(path: Path) -> dict[str, NDArray[Any]]:
    from scipy.io import wavfile

    with path.open("rb") as file:
        start = file.read(8)
    # SciPy only warns, and returns the part that is there.
    if start[:4] == b"RIFF" and int.from_bytes(start[4:], "little") > path.stat().st_size - 7:
        raise ValueError("it is cut short")
    rate, sound = wavfile.read(path)
    if sound.dtype.kind in "iu":  # Full scale is 1 at every bit depth.
        half_range = 2.0 ** (8 * sound.itemsize - 1)
        sound = sound / half_range - (sound.dtype.kind == "u")
    return {"sound": sound, "fs": np.array(rate)}


def _load_npy(path: Path) -> dict[str, NDArray[Any]]:
    mapped = np.lib.format.open_memmap(path, mode="r")
    check_size(path, n_samples=mapped.size)
    return {"array": np.array(mapped)}


def _load_npz(path: Path) -> dict[str, NDArray[Any]]:
    check_unzipped_size(path)
    with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
        variables = {name: np.asarray(archive[name]) for name in archive.files}
    check_size(path, n_samples=sum(value.size for value in variables.values()))
    return variables


LOADERS: dict[str, Callable[[Path], Any]] = {
    ".xlsx": _load_workbook,
    ".xlsm": _load_workbook,
    ".parquet": _load_parquet,
    ".mat": load_mat,
    ".wav": _load_wav,
    ".npy": _load_npy,
    ".npz": _load_npz,
}
