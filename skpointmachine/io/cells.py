"""Turn the cells of a table into numbers and text."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skpointmachine.io.names import fold

Floats: TypeAlias = NDArray[np.float64]
Cells: TypeAlias = Sequence[Any] | NDArray[Any]

_BLANKS = frozenset({"", "nan", "na", "n/a", "#n/a", "null", "none"})
_NUMBER = re.compile(r"\s*[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?\s*", re.IGNORECASE)
_CURVE = re.compile(r"\s*[\[({]?\s*([+-]?\.?\d[\d.]*+(e[+-]?\d+)?([,;|\s]+|[\])}]|$)){3}", re.I)
_WHOLE_AS_FLOAT = re.compile(r"-?\d+[.,](0+|\d+e[+-]\d\d)", re.IGNORECASE)
_SWAP_MARKS = str.maketrans(",.", ".,")


def is_blank(cell: Any) -> bool:
    """Whether a cell holds nothing at all."""
    if isinstance(cell, str):
        return not cell.strip()
    return pd.isna(cell) is True or (isinstance(cell, np.floating) and math.isnan(cell))


def kind_of(cell: Any) -> str:
    """Classify a cell as "blank", "number", "curve" or "text"."""
    if isinstance(cell, str):
        if _NUMBER.fullmatch(cell):
            return "number"
        if cell.strip().lower() in _BLANKS:
            return "blank"
        return "curve" if _CURVE.match(cell) else "text"
    if isinstance(cell, list | tuple | np.ndarray):
        return "curve"
    if is_blank(cell):
        return "blank"
    return "number" if isinstance(cell, Real) and not isinstance(cell, bool) else "text"


def find_decimal(cells: Iterable[Any], given: str | None, origin: str) -> str:
    """Work out the decimal mark. Numbers like 1,234 prove nothing, so `given` decides those."""
    text = "\n".join(cell for cell in cells if isinstance(cell, str))
    if "," not in text and given != ",":
        return "."
    thousands = r" *[+-]?[1-9]\d{0,2}[.,]\d{3} *$"
    marks = re.findall(rf"(?mi)^(?!{thousands}) *[+-]?\d*([.,])\d+(?:e[+-]?\d+)? *$", text)
    if marks:
        return max(".,", key=marks.count)
    if given is None and (doubt := re.search(rf"(?m)^(?=.*,){thousands}", text)):
        raise ValueError(
            f"{origin}: the comma in {doubt[0]!r} could mark decimals or thousands. "
            "Pass decimal=',' or save the numbers without thousands separators."
        )
    return given or "."


def to_floats(cells: Cells, decimal: str = ".") -> Floats:
    """Convert cells to numbers: NaN for a blank, and infinity for text, which is as unusable."""
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "fiu":
        return cells.astype(np.float64, copy=False)
    if isinstance(cells, np.ndarray) and cells.dtype.kind != "O":
        cells = cells.astype(str).tolist()
    try:
        if decimal == ".":
            return np.array(cells, dtype=np.float64).reshape(len(cells))
        swapped = "\0".join(cells).translate(_SWAP_MARKS).split("\0")
        return np.array(swapped, dtype=np.float64).reshape(len(cells))
    except (ValueError, TypeError, OverflowError):
        return np.array([_to_float(cell, decimal) for cell in cells], dtype=np.float64)


def _to_float(cell: Any, decimal: str) -> float:
    try:
        return float(
            cell.translate(_SWAP_MARKS) if decimal == "," and isinstance(cell, str) else cell
        )
    except (ValueError, TypeError, OverflowError):
        return math.nan if kind_of(cell) == "blank" else math.inf


def spell(cell: Any) -> str | None:
    """Write a cell as text, so that 12, 12.0 and " 12" are the same name."""
    if is_blank(cell):
        return None
    text = unicodedata.normalize("NFC", str(cell)).strip("\0\ufffd").strip()
    if _WHOLE_AS_FLOAT.fullmatch(text) and (number := float(text.replace(",", "."))).is_integer():
        return str(int(number))
    return text or None


def to_text(column: pd.Series, *, merge_case: bool = False) -> pd.Series:
    """Spell a column. With `merge_case`, "Leak" and "leak" both take the commoner spelling."""
    try:
        codes, distinct = pd.factorize(column)
    except TypeError:  # Lists and arrays cannot be hashed.
        codes, distinct = pd.factorize(column.map(str))
    texts = [spell(cell) for cell in distinct.tolist()]
    if merge_case:
        uses = Counter[str]()
        for text, count in zip(texts, np.bincount(codes[codes >= 0]), strict=True):
            uses[text or ""] += count
        usual = {fold(text): text for text, _ in reversed(uses.most_common())}
        texts = [text and usual[fold(text)] for text in texts]
    return pd.Series(np.array([*texts, None], dtype=object)[codes], column.index, dtype=object)
