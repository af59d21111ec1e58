"""Find the column names and the first row of data below any title."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_high
from typing import Any

import numpy as np

from skpointmachine.io.cells import Cells, is_blank, kind_of, spell, to_floats
from skpointmachine.io.names import first_line, numbered_runs, role_of

_ROWS_SEARCHED = 60
_UNIT = re.compile(r"[(\[].*[)\]]|-|%|°?c|[mµuk]?[savwgnm]|sec|k?hz|m/s.{0,2}|units?", re.I)


@dataclass(frozen=True)
class Header:
    """The names as written, if any, and the number of rows that come before the data."""

    cells: Cells | None
    n_rows: int

    def names(self, width: int) -> list[str]:
        """Return a distinct name for each column."""
        if self.cells is None:
            return [str(position + 1) for position in range(width)]
        names = [first_line(spell(cell) or "") for cell in self.cells]
        while names and not names[-1]:
            names.pop()
        return distinct([name or f"Unnamed: {position}" for position, name in enumerate(names)])


def distinct(names: Sequence[str]) -> list[str]:
    """Number the later uses of a name: a, a#2, a#3."""
    taken, uses, result = set(names), Counter[str](), []
    for name in names:
        uses[name] += 1
        if uses[name] > 1:
            while f"{name}#{uses[name]}" in taken:
                uses[name] += 1
            name = f"{name}#{uses[name]}"
        result.append(name)
    return result


def find_header(rows: Sequence[Cells], header_row: int | None, origin: str) -> Header:
    """Find the header among the first rows of a file."""
    if header_row is not None:
        if header_row > len(rows):
            raise ValueError(f"{origin}: header_row={header_row} is past the start of the data.")
        return Header(rows[header_row - 1] if header_row else None, header_row)

    filled = [
        (at, [cell for cell in row[:200] if not is_blank(cell)])
        for at, row in enumerate(rows[:_ROWS_SEARCHED])
    ]
    filled = [(at, cells) for at, cells in filled if cells]
    if not filled:
        raise ValueError(f"{origin}: holds no data.")
    width = median_high(len(cells) for _, cells in filled[len(filled) // 2 :])

    candidates: list[tuple[int, int, int, int]] = []
    start = None
    for at, cells in filled:
        kinds = Counter(map(kind_of, cells))
        if not candidates and _counts_samples(rows[at], rows[at + 1 : at + 20], origin):
            return Header(rows[at], at + 1)
        if kinds["curve"] or kinds["number"] > 2 or not kinds["text"]:
            start = at if start is None else start
            break
        names = [str(cell) for cell in cells]
        if kinds["number"]:
            start = at if start is None and len(cells) >= width else start
        elif 2 * len(cells) > width or numbered_runs(names):
            known = sum(role_of(name) is not None for name in names)
            # Of equal rows the first is the header, except that a title spans one column too.
            candidates.append((len(set(names)), known, at if width == 1 else -at, at))
    if not candidates:
        return Header(None, start or 0)

    at = max(candidates)[-1]
    below = [cell for row in rows[at + 1 : at + 2] for cell in row if not is_blank(cell)]
    has_units = len(below) > 1 and all(_UNIT.fullmatch(str(cell).strip()) for cell in below)
    return Header(rows[at], at + 1 + has_units)


def _counts_samples(row: Cells, below: Sequence[Cells], origin: str) -> bool:
    """Whether a row is a header such as "label,0,1,2", which looks like data."""
    numbers = _numbers(row)
    steps = np.diff(numbers)
    if len(numbers) < 3 or steps[0] == 0 or not np.allclose(steps, steps[0]):
        return False
    words = [str(cell) for cell in row if kind_of(cell) == "text"]
    if words:
        return any(map(role_of, words))
    if numbers[0] not in (0, 1) or steps[0] < 0 or len(numbers) < 5 or not below:
        return False
    if is_blank(row[0]) or (steps[0] == 1 and any((_numbers(cells) % 1).any() for cells in below)):
        return True
    raise ValueError(
        f"{origin}: the first row of numbers rises evenly, so it could be a header or a signal. "
        "Pass its row number as header_row=, or header_row=0 for a file with no header."
    )


def _numbers(row: Cells) -> Any:
    cells = [str(cell).replace(",", ".") for cell in row[:200] if kind_of(cell) == "number"]
    return to_floats(cells).clip(-1e300, 1e300)
