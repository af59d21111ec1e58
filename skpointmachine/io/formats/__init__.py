"""Step one: a library turns bytes into a table or named arrays."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from skpointmachine.io.formats.delimited import open_delimited
from skpointmachine.io.formats.json_lines import open_json_lines
from skpointmachine.io.formats.lines import is_gzipped
from skpointmachine.io.formats.matlab import open_mat
from skpointmachine.io.formats.numpy_files import open_npy, open_npz
from skpointmachine.io.formats.parquet import open_parquet
from skpointmachine.io.formats.tdms import open_tdms
from skpointmachine.io.formats.ts import open_ts
from skpointmachine.io.formats.wav import open_wav
from skpointmachine.io.formats.workbook import open_workbook
from skpointmachine.io.limits import TooLargeError, check_size
from skpointmachine.io.options import ReadOptions
from skpointmachine.io.table import Arrays, Request, Table

Opener = Callable[[Path, ReadOptions], Table | Arrays]
TEXT_FORMATS: dict[str, Opener] = {  # These may also be gzipped.
    **dict.fromkeys((".csv", ".tsv", ".txt", ".dat", ".lvm"), open_delimited),
    **dict.fromkeys((".jsonl", ".ndjson"), open_json_lines),
    ".ts": open_ts,
}
FORMATS: dict[str, Opener] = {
    **TEXT_FORMATS,
    **dict.fromkeys((".xlsx", ".xlsm", ".xls"), open_workbook),
    **dict.fromkeys((".parquet", ".pq"), open_parquet),
    ".mat": open_mat,
    ".npy": open_npy,
    ".npz": open_npz,
    ".tdms": open_tdms,
    ".wav": open_wav,
}
# Other suffixes are tried as delimited text, which these formats could pass for.
_OTHER_TEXT = (".json", ".xml", ".html", ".htm", ".yaml", ".yml", ".arff", ".uff", ".unv", ".pdf")
_SIGNATURES = {
    b"PK\x03\x04": "a ZIP archive or an xlsx workbook",
    b"\x1f\x8b": "gzipped",
    b"\xd0\xcf\x11\xe0": "an xls workbook",
    b"\x89HDF": "an HDF5 file",
    b"PAR1": "a Parquet file",
    b"MATLAB ": "a MAT file",
    b"SQLite format": "an SQLite database",
    b"%PDF": "a PDF file",
}


def suffix_of(path: Path) -> str:
    """Return the suffix that names a file's format, which is the one before any .gz."""
    stem, dot, last = path.name.lower().removesuffix(".gz").rpartition(".")
    return dot + last if stem and not last.isdigit() else ""


def open_file(path: Path, options: ReadOptions, opener: Opener | None = None) -> Table | Arrays:
    """Open a file by its suffix."""
    suffix = suffix_of(path)
    is_packed_binary = is_gzipped(path) and _is_binary(path)
    if suffix in _OTHER_TEXT or is_packed_binary or not (opener or path.is_file()):
        raise _unsupported(path)
    check_size(path, n_bytes=path.stat().st_size)
    with naming(path, options):
        source = (opener or FORMATS.get(suffix, open_delimited))(path, options)
    if isinstance(source, Arrays):
        return source

    def blocks(request: Request) -> Iterator[pa.Table]:
        with naming(path, options):
            yield from source.blocks(request)

    return replace(source, blocks=blocks)


@contextmanager
def naming(path: Path, options: ReadOptions) -> Iterator[None]:
    """Give whatever a library raises on damaged bytes the file's name and format."""
    try:
        yield
    except ImportError as error:
        extra = "from the extra 'formats': pip install '.[formats]'"
        raise ValueError(f"{path}: reading it needs {error.name}, {extra}.") from error
    except TooLargeError as error:
        raise TooLargeError(f"{path}: {str(error).partition(': ')[2]}") from None
    except (PermissionError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # A panic in a library written in Rust is no Exception.
        if isinstance(error, UnicodeError) and path.is_file() and not _is_binary(path):
            raise _not_text(path, options.encoding) from error
        if isinstance(error, ValueError) and str(error).startswith(str(path)):
            raise
        kind = "gzip" if is_gzipped(path) else suffix_of(path) or "data"
        reason = " ".join(str(error).split()) or type(error).__name__
        raise ValueError(f"{path}: is not a readable {kind} file: {reason}") from error


def _is_binary(path: Path) -> bool:
    return suffix_of(path) in FORMATS.keys() - TEXT_FORMATS


def _not_text(path: Path, encoding: str | None) -> ValueError:
    with path.open("rb") as file:
        start = file.read(16)
    if suffix_of(path) not in ("", *FORMATS) and not start.startswith((b"\xff\xfe", b"\xfe\xff")):
        return _unsupported(path)
    for mark, kind in _SIGNATURES.items():
        if start.startswith(mark) and not is_gzipped(path):
            return ValueError(f"{path}: is {kind}, which its name does not say.")
    return ValueError(
        f"{path}: is not {encoding or 'UTF-8'} text. Name its encoding with encoding=, "
        "such as gbk, cp1252 or utf-16."
    )


def _unsupported(path: Path) -> ValueError:
    name = "".join(path.suffixes[-2:]) if is_gzipped(path) else path.suffix or "it"
    return ValueError(f"{path}: {name} is not a supported format. Use {', '.join(FORMATS)}.")
