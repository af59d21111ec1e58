"""Excel workbooks, xlsx and xls."""

import re
import zipfile
from pathlib import Path
from typing import Any

import pyarrow as pa

from skpointmachine.io.cells import find_decimal, kind_of
from skpointmachine.io.formats.grid import Grid
from skpointmachine.io.limits import PART_BYTES, TooLargeError, check_unzipped_size
from skpointmachine.io.names import find, listing
from skpointmachine.io.options import ReadOptions
from skpointmachine.io.table import HEAD_ROWS, Table

MAX_EMPTY_CELLS = 2_000_000  # A sheet is held as a rectangle, at up to 100 bytes a cell.
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>(?!</)""")


def open_workbook(path: Path, options: ReadOptions) -> Table:
    """Open the sheet that `sheet` names, or else the only one that holds numbers."""
    from python_calamine import CalamineWorkbook

    if zipfile.is_zipfile(path):
        _check_extent(path)
    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    names = book.sheet_names
    wanted = [find(options.sheet, names, "sheet", str(path))] if options.sheet else names
    sheets = {name: book.get_sheet_by_name(name, load_merged_cells=True) for name in wanted}
    found = [name for name, sheet in sheets.items() if _holds_numbers(sheet)] or wanted[:1]
    if len(found) > 1:
        raise ValueError(f"{path}: the sheet could be any of {listing(found)}. Choose with sheet=.")

    sheet = sheets[found[0]]
    rows = _as_text(sheet.to_python(skip_empty_area=False), options.decimal, str(path))
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    grid = Grid(rows[:HEAD_ROWS], options, str(path))
    body = pa.array(rows[grid.header.n_rows :], pa.list_(pa.string()))
    table = grid.table(lambda request: grid.pick(body, grid.header.n_rows + 1, request))
    if others := [name for name in names if name != found[0]]:
        table.notes = [*table.notes, f"Left out sheet {listing(others)}."]
    return table


def _as_text(rows: list[list[Any]], decimal: str | None, origin: str) -> list[list[str]]:
    """Spell the cells, and give true numbers the decimal mark of those stored as text."""
    texts = (cell for row in rows[:100] for cell in row if isinstance(cell, str))
    mark = find_decimal(texts, decimal or ".", origin)

    def spelt(cell: Any) -> str:
        text = str(cell).strip()
        return text.removesuffix(".0").replace(".", mark) if type(cell) is float else text

    return [list(map(spelt, row)) for row in rows]


def _holds_numbers(sheet: Any) -> bool:
    cells = (str(cell).strip() for row in sheet.to_python(nrows=100) for cell in row)
    return any(kind_of(cell) in ("number", "curve") for cell in cells)


def _check_extent(path: Path) -> None:
    """Refuse a sheet that a stray cell stretches, before the library allocates its rectangle."""
    with zipfile.ZipFile(path) as archive:
        check_unzipped_size(archive)
        for name in filter(re.compile(r"(?i).*sheets/[^/]+\.xml$").match, archive.namelist()):
            n_cells, last_row, last_column = 0, 0, b""
            with archive.open(name) as sheet:
                rest = b""
                while data := sheet.read(PART_BYTES // 4):
                    if cells := _FILLED_CELL.findall(rest + data):
                        columns, rows = map(set, zip(*cells, strict=True))
                        last_column = max(last_column, *columns, key=_column_number)
                        last_row, n_cells = max(last_row, *map(int, rows)), n_cells + len(cells)
                    rest = data[-200:]
            if last_row * _column_number(last_column) > MAX_EMPTY_CELLS + 10 * n_cells:
                raise TooLargeError(
                    f"{path}: a sheet reaches column {last_column.decode()} and row {last_row}, "
                    "past the limit on empty cells. Delete the stray cells beyond the table."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**at for at, letter in enumerate(reversed(letters)))
