"""A table from any format, which can be inspected before it is loaded."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

from skpointmachine.io.cells import Cells, find_decimal, is_blank, kind_of
from skpointmachine.io.header import Header, distinct, find_header
from skpointmachine.io.limits import check_size
from skpointmachine.io.options import ReadOptions

HEAD_ROWS = 1000
OVERFLOW = "\0overflow"  # Marks rows with cells past the last column. No header can spell it.
OVERFLOW_PROBLEM = "more fields than the header has columns"


@dataclass
class Table:
    """The first rows of a table, and two ways to get all of it.

    `load` gives a DataFrame indexed by row number, and may parse the columns passed to it as
    numbers. `rows` gives numbered rows one at a time, so that uneven rows are never padded.
    """

    origin: str
    names: list[str]
    has_header: bool
    head: Sequence[Cells]
    load: Callable[[Collection[str]], pd.DataFrame]
    rows: Callable[[], Iterable[tuple[int, Cells]]]
    decimal: str = "."
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not self.names or not len(self.head):
            raise ValueError(f"{self.origin}: holds no rows of data.")
        self.positions = {name: position for position, name in enumerate(self.names)}

    def peek(self, name: str, n_rows: int = HEAD_ROWS) -> list[Any]:
        """Return the first cells of a column."""
        position = self.positions[name]
        return [row[position] if position < len(row) else "" for row in self.head[:n_rows]]

    def kind(self, name: str) -> str:
        """Say what most of a column's first cells are: "number", "curve", "text" or "blank"."""
        kinds = Counter(map(kind_of, self.peek(name, 30)))
        if not any(kinds[kind] for kind in ("curve", "number", "text")):
            return "blank"
        return max(("curve", "number", "text"), key=kinds.__getitem__)

    def place(self, row: int) -> str:
        """Point at a row, numbered as a spreadsheet shows it."""
        return f"{self.origin}, row {row}"


def numbered(rows: Iterable[Cells], header: Header) -> Iterator[tuple[int, Cells]]:
    """Yield the rows below the header that hold anything, each with its number."""
    for number, row in islice(enumerate(rows, 1), header.n_rows, None):
        if not all(map(is_blank, row)):
            yield number, row


def inspect_rows(
    first_rows: Sequence[Cells], options: ReadOptions, origin: str
) -> tuple[Header, dict[str, Any]]:
    """Return the header, and the fields of a `Table` that its first rows settle."""
    header = find_header(first_rows, options.header_row, origin)
    head = [row for _, row in numbered(first_rows, header)]
    above = sum(not all(map(is_blank, row)) for row in first_rows[: header.n_rows])
    n_skipped = above - (header.cells is not None)
    return header, {
        "origin": origin,
        "names": header.names(max(map(_width, head), default=0)),
        "has_header": header.cells is not None,
        "head": head,
        "decimal": find_decimal(chain.from_iterable(head), options.decimal, origin),
        "notes": [f"Skipped {n_skipped} row(s) of titles or units."] * (n_skipped > 0),
    }


def _width(row: Cells) -> int:
    return next((at + 1 for at in reversed(range(len(row))) if not is_blank(row[at])), 0)


def table_from_rows(rows: Sequence[Cells], options: ReadOptions, origin: str) -> Table:
    """Wrap the cells of a worksheet."""
    header, fields = inspect_rows(rows[:HEAD_ROWS], options, origin)

    def load(numeric: Collection[str]) -> pd.DataFrame:
        body, width = dict(numbered(rows, header)), len(fields["names"])
        cells = [row[:width] for row in body.values()]
        frame = pd.DataFrame(cells, list(body), fields["names"], dtype=object)
        frame[OVERFLOW] = [_width(row) > width for row in body.values()]
        return frame

    return Table(**fields, load=load, rows=lambda: numbered(rows, header))


def table_from_frame(frame: pd.DataFrame, options: ReadOptions, origin: str) -> Table:
    """Wrap a DataFrame. Its rows are numbered from 0, as `iloc` counts them."""
    check_size(origin, n_samples=frame.size)
    has_header = list(frame.columns) != list(range(frame.shape[1]))
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        default = "time" if frame.index.dtype.kind in "Mmf" else "id"
        frame = frame.rename_axis([name or default for name in frame.index.names])
        frame, has_header = frame.reset_index(allow_duplicates=True), True
    names = Header(list(frame.columns), 0).names(0)
    names = distinct(names + ["Unnamed"] * (frame.shape[1] - len(names)))
    frame = frame.set_axis(names, axis=1).reset_index(drop=True)
    head = list(
        frame.iloc[: max(30, min(HEAD_ROWS, 200_000 // len(names or "1")))].to_numpy(object)
    )

    def rows() -> Iterator[tuple[int, Cells]]:
        is_plain = all(dtype == np.float64 for dtype in frame.dtypes)
        for start in range(0, len(frame), HEAD_ROWS):
            block = frame.iloc[start : start + HEAD_ROWS]
            yield from enumerate(block.to_numpy(None if is_plain else object, copy=True), start)

    decimal = find_decimal(chain.from_iterable(head), options.decimal, origin)
    return Table(
        origin, names, has_header, head, lambda _: frame.assign(**{OVERFLOW: False}), rows, decimal
    )
