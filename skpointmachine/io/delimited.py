"""Open CSV, TSV and other delimited text."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import pandas as pd

from skpointmachine.io.cells import Cells, kind_of
from skpointmachine.io.options import ReadOptions
from skpointmachine.io.table import HEAD_ROWS, OVERFLOW, Table, inspect_rows, numbered

_SEPARATORS = "\t;,| "
_HEAD_CELLS = 100_000
_CHUNK_CELLS = 2_000_000


class _Text(io.TextIOWrapper):
    def read(self, size: int | None = -1, /) -> str:
        # pandas ends a field at a NUL, which would turn a damaged number into another number.
        return super().read(size).replace("\0", "\ufffd")


@contextmanager
def _open(path: Path, encoding: str | None) -> Iterator[_Text]:
    try:
        with path.open("rb") as binary, _Text(binary, encoding or "utf-8-sig") as text:
            yield text
    except UnicodeError as error:
        raise ValueError(
            f"{path}: is not {encoding or 'UTF-8'} text. Name its encoding with encoding=, "
            "such as gbk, cp1252 or utf-16."
        ) from error
    except (csv.Error, pd.errors.ParserError) as error:
        raise ValueError(f"{path}: has a stray quote or separator: {error}".strip()) from error


def open_delimited(path: Path, options: ReadOptions) -> Table:
    """Inspect the start of a text file."""
    try:
        "".encode(options.encoding or "utf-8")
    except LookupError:
        raise ValueError(f"encoding={options.encoding!r} is not a known encoding.") from None
    csv.field_size_limit(2**31 - 1)  # A whole recording may sit in one cell.
    with _open(path, options.encoding) as text:
        separator = options.separator or _find_separator(
            [line[:1000] for line in islice(text, 50)], options.decimal
        )

    def records() -> Iterator[Cells]:
        with _open(path, options.encoding) as text:
            reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
            try:
                yield from reader
            except csv.Error as error:
                raise csv.Error(f"{error} by line {reader.line_num}") from error

    first_rows, n_cells = [], 0
    for row in islice(records(), HEAD_ROWS):
        first_rows.append(row)
        n_cells += len(row)
        if n_cells > _HEAD_CELLS and len(first_rows) >= 10:
            break
    header, fields = inspect_rows(first_rows, options, str(path))
    names = fields["names"]

    def load(numeric: Collection[str]) -> pd.DataFrame:
        # A spare column shows which rows overflow, so that they alone are unreadable.
        width = min(max(len(names), *map(len, fields["head"])), 4 * len(names)) + 1
        width = max(width, len(fields["head"][0]) + 1)
        numbers = {at for at, name in enumerate(names) if name in numeric}
        with _open(path, options.encoding) as text:
            skipped = csv.reader(text, delimiter=separator, skipinitialspace=True)
            list(islice(skipped, header.n_rows))
            chunks = pd.read_csv(
                text,
                sep=separator,
                header=None,
                names=range(width),
                index_col=False,
                dtype={at: object for at in range(width) if at not in numbers},
                decimal=fields["decimal"],
                keep_default_na=False,
                na_values=[""],
                skipinitialspace=True,
                skip_blank_lines=False,
                low_memory=False,
                chunksize=max(1, _CHUNK_CELLS // width),
            )
            frame = pd.concat([_tidy(chunk, names) for chunk in chunks])
        frame.index += header.n_rows + 1
        return frame

    return Table(**fields, load=load, rows=lambda: numbered(records(), header))


def _tidy(chunk: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    filled = chunk.notna().to_numpy()
    frame = chunk.iloc[:, : len(names)].set_axis(names, axis=1)
    return frame.assign(**{OVERFLOW: filled[:, len(names) :].any(axis=1)})[filled.any(axis=1)]


def _find_separator(lines: list[str], decimal: str | None) -> str:
    """Pick the separator that leaves no other inside a field, unless in a number or a curve."""

    def score(separator: str) -> tuple[int, int, bool]:
        n_clean = n_with_values = 0
        for line in lines:
            if separator not in line:
                continue
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            cells = cells[:-1] if len(line) == 1000 and len(cells) > 2 else cells
            words = [cell for cell in cells[:12] if kind_of(cell) in ("text", "blank")]
            if len(cells) > 1 and len(words) < len(cells[:12]):
                n_with_values += 1
                n_clean += not re.search("[\t;,|]", "".join(words))
        return n_clean, n_with_values, separator != " " and separator in "".join(lines)

    best = max(_SEPARATORS, key=score)
    # A lone column of decimal commas splits cleanly too, but its name does not split with it.
    if best == "," and all(re.fullmatch(r"[^,]*|-?\d+,\d+\s*", line) for line in lines):
        has_name = "," not in lines[0] and kind_of(lines[0]) == "text"
        return "\t" if decimal == "," or has_name else best
    return best
