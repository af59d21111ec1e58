"""Read dates and times as people and systems spell them."""

import re

import numpy as np
import pandas as pd

from skpointmachine.io.cells import Floats, to_floats, to_text

_YEAR_LAST = r"^(\d{1,2})([/.-])(\d{1,2})[/.-](\d{4}|\d{2})\b"
_YEAR_FIRST = r"^(\d{4})[/.年](\d{1,2})[/.月](\d{1,2})日?"
_SPREADSHEET_DAYS = (36_526, 54_789)  # 2000 to 2050.
UNIX_SECONDS = (5e8, 5e9)  # 1985 to 2128: no count of samples or of elapsed seconds gets here.


def to_times(
    column: pd.Series, dayfirst: bool | None, origin: str
) -> tuple[pd.Series, bool | None]:
    """Return a column's times, NaT where it holds no date, and the order of day and month."""
    if column.dtype.kind == "M":
        return _without_zone(column), dayfirst
    if re.match(r"\d{4}-\d", str(column.iloc[0])):  # The usual spelling needs no repairs.
        times = _without_zone(column, "ISO8601")
        if times.notna().all():
            return times, dayfirst
    codes, distinct = pd.factorize(to_text(column))
    text = pd.Series([*distinct, ""], dtype=object)  # The code of a missing cell, -1, finds "".
    text = text.str.replace(_YEAR_FIRST, r"\1-\2-\3", regex=True)

    parts = text.str.extract(_YEAR_LAST).dropna()
    if len(parts):
        dayfirst = _day_is_first(parts, dayfirst, origin)
        day, month = (parts[0], parts[2]) if dayfirst else (parts[2], parts[0])
        clock = text[parts.index].str.replace(_YEAR_LAST, "", regex=True)
        year = parts[3].where(parts[3].str.len() == 4, "20" + parts[3])
        text[parts.index] = year + "-" + month + "-" + day + clock

    # Without a year, the lenient parser would fill in today's date.
    dated = text.where(text.str.match(r"\d{4}-\d|(19|20)\d{6}(T?\d{6})?$|.*[A-Za-z]{3}.*\d{4}"))
    times = _without_zone(dated, "ISO8601")
    times = times.fillna(_without_zone(dated[times.isna()], "mixed"))
    numbers = pd.to_numeric(text[times.isna()], errors="coerce").astype(float)
    if numbers.dropna().between(*_SPREADSHEET_DAYS).all():
        numbers = ((numbers - 25_569) * 86_400).round()  # Day 25,569 is 1 January 1970.
    for per_second in (1, 1000):
        seconds = numbers[(numbers / per_second).between(*UNIX_SECONDS)] / per_second
        times = times.fillna(_without_zone(pd.to_datetime((seconds * 1e6).round(), unit="us")))
    return pd.Series(times.to_numpy()[codes], column.index), dayfirst


def to_ticks(column: pd.Series, decimal: str, dayfirst: bool | None, origin: str) -> Floats:
    """Return numbers that put samples in order, from counts, seconds, dates or clock times."""
    if column.dtype.kind == "m":
        return np.asarray(column.dt.total_seconds(), dtype=np.float64)
    if column.dtype.kind != "M":
        if np.isfinite(to_floats(column.iloc[:50].to_numpy(), decimal)).any():
            return to_floats(column.to_numpy(), decimal)
        column = to_text(column).str.replace(r"(:\d\d),(\d)", r"\1.\2", regex=True)
    times, _ = to_times(column, dayfirst, origin)
    if times.isna().all():
        elapsed = pd.to_timedelta(column.map(str), errors="coerce")
    else:
        elapsed = times - times.min()
    return np.asarray(elapsed.dt.total_seconds(), dtype=np.float64)


def _without_zone(values: pd.Series, spelling: str | None = None) -> pd.Series:
    times = pd.to_datetime(values, format=spelling, utc=True, errors="coerce")
    return times.dt.tz_localize(None).astype("datetime64[us]")


def _day_is_first(parts: pd.DataFrame, given: bool | None, origin: str) -> bool | None:
    first, second = parts[0].map(int), parts[2].map(int)
    if (first > 12).any() != (second > 12).any():
        return bool((first > 12).any())
    if given is not None or (first == second).all():
        return given
    if (parts[1] == ".").all():  # No convention writes month.day.year.
        return True
    one, mark, other, year = parts[first != second].iloc[0]
    raise ValueError(
        f"{origin}: the date {mark.join([one, other, year])} could have the day or the month "
        "first. Say which with dayfirst=."
    )
