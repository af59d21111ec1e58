"""Writing results without harming inputs, or the spreadsheet that opens them."""

import codecs
import io
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import NoReturn

import pandas as pd

from skpointmachine.io.atomic import check_writable, replacing
from skpointmachine.progress import with_progress

SOME_LEFT_OUT = 3  # the exit status where the rest was done
ROWS = 50_000  # of a table, written at a time
# A spreadsheet runs text that starts like a formula. A plain negative number is none.
FORMULA_START = r"^(?=\s*[=+@]|\s*-(?!\d+(?:\.\d+)?$)|[\t\r])"


@contextmanager
def guarded_process() -> Iterator[None]:
    """Run a command so that SIGTERM removes its drafts, and any text can be printed."""
    with ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            undo.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, _unwind))
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                undo.callback(stream.reconfigure, errors=stream.errors)
                stream.reconfigure(errors="backslashreplace")
        yield


def _unwind(number: int, frame: object) -> NoReturn:
    raise SystemExit(128 + number)


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    """Refuse, before any work, an output that cannot be written or that would replace an input."""
    taken = [(path, "an input") for path in inputs]
    for output in filter(None, outputs):
        for other, role in taken:
            is_same = output.exists() and other.exists() and output.samefile(other)
            if is_same or output.resolve() == other.resolve():
                raise ValueError(f"{output} is also {role}; choose another output.")
            if output.resolve().is_relative_to(other.resolve()):
                raise ValueError(f"{output} is inside the input {other}; write it elsewhere.")
        check_writable(output)
        taken.append((output, "the other output"))


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write a table in which text stays text, a bounded number of rows at a time."""
    header = _as_text(pd.Series(table.columns))
    texts = [name for name, values in table.items() if values.dtype.kind == "O"]
    parts = [table[start : start + ROWS] for start in range(0, max(len(table), 1), ROWS)]
    cells = chain([header], (part[name].dropna() for part in parts for name in texts))
    with replacing(path) as file:
        # Excel reads anything beyond ASCII as UTF-8 only behind a byte-order mark.
        if not all("".join(map(str, values.tolist())).isascii() for values in cells):
            file.write(codecs.BOM_UTF8)
        for part in with_progress(parts, "Writing"):
            safe = part.assign(**{name: _as_text(part[name]) for name in texts})
            file.write(safe.to_csv(index=False, header=part is parts[0] and list(header)).encode())


def _as_text(values: pd.Series) -> pd.Series:
    return values.astype("string[python]").str.replace(FORMULA_START, "'", regex=True)


def write_text(text: str, path: Path) -> None:
    """Write UTF-8 text, atomically."""
    with replacing(path) as file:
        file.write(text.encode())


def tell_written(*paths: Path | None) -> None:
    """Name the files that were written, if any."""
    if any(paths):
        print("Wrote " + " and ".join(str(path) for path in paths if path))
