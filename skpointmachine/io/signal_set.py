"""The result of reading a source."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
import pandas as pd

from skpointmachine.io.cells import Floats
from skpointmachine.io.options import ReadOptions

COLUMNS = (
    *("id", "label", "machine", "time", "direction", "temperature"),
    *("recording", "place", "problem", "repeat_of"),
)
FILE, RATE = "\nfile", "\nrate"  # Columns that a table has only while it is being read.
RATE_TOLERANCE = 0.02  # A rate that is worked out from time stamps is not exact.


@dataclass(eq=False, repr=False)
class SignalSet:
    """Signals, with a table that describes them.

    Parameters
    ----------
    signals : list of ndarray
        Of float64 and unpadded, of shape (T,) for one channel or (channels, T) for several.
        An unreadable signal is an empty array.
    table : DataFrame
        A row per signal, in input order: ``id`` (unique), ``label``, ``machine``, ``time``,
        ``direction``, ``temperature``, ``recording`` (shared by the windows of one recording),
        ``place`` (file and row), ``problem`` ("" or why the signal is unreadable), ``repeat_of``
        (the id of the first signal with the same samples and label), then the source's other
        columns. ``time`` holds datetimes and every other column text. What the source does not
        say is missing.
    options : ReadOptions
        The options that read the next export of the same kind in the same way.
    channels : tuple of str or None
        The channels' names, where the source has any.
    sampling_rate : float or None
        In hertz, where the caller, the source or its times state it.
    n_filtered : int
        The number of rows that ``where`` excluded.
    notes : list of str
        Sentences for the user on what was found or left out.
    unit : str or None
        The unit of the samples, where the source states it and ``scale`` was not given.
    roles : dict of str to str
        What each column or variable of the source was taken for.

    Examples
    --------
    >>> from skpointmachine import read_signals
    >>> read_signals(pd.DataFrame({"machine": ["W1", "W2"], "curve": ["0,3,2", "0,4,2,0"]})).summary
    "Read 2 signals of 3 to 4 samples from 'curve' (layout cell), 2 machines."
    """

    signals: list[Floats]
    table: pd.DataFrame
    options: ReadOptions
    channels: tuple[str, ...] | None = None
    sampling_rate: float | None = None
    n_filtered: int = 0
    notes: list[str] = field(default_factory=list)
    unit: str | None = None
    roles: dict[str, str] = field(default_factory=dict)

    @property
    def summary(self) -> str:
        """What was read, in one line."""
        return Tally().add(self).summary

    def __len__(self) -> int:
        return len(self.signals)

    def __repr__(self) -> str:
        return f"<SignalSet of {len(self)} signals, channels={self.channels}>"


def join_sets(parts: Sequence[SignalSet]) -> SignalSet:
    """Join parts of one source. The first readable one says what they have in common."""
    if len(parts) == 1:
        return parts[0]
    table = pd.concat([part.table for part in parts], ignore_index=True)
    for name in table.columns[table.isna().any() & (table.dtypes == "O")]:
        table[name] = table[name].where(table[name].notna(), None)
    return replace(
        next((part for part in parts if part.roles), parts[0]),
        signals=[signal for part in parts for signal in part.signals],
        table=table,
        notes=[note for part in parts for note in part.notes],
    )


class Tally:
    """The totals of the parts that `iter_signals` yields.

    Examples
    --------
    >>> from skpointmachine.io import iter_signals
    >>> tally = Tally()
    >>> for part in iter_signals(pd.DataFrame({"curve": ["0,3,2", "0,4,2"]})):
    ...     _ = tally.add(part)
    >>> tally.summary
    "Read 2 signals of 3 samples from 'curve' (layout cell)."
    """

    def __init__(self) -> None:
        self.lengths = Counter[int]()
        self.values = {name: Counter[str]() for name in ("label", "machine", "direction")}
        self.first: SignalSet | None = None

    def add(self, part: SignalSet) -> "Tally":
        """Count a part.

        Parameters
        ----------
        part : SignalSet
            The next part.

        Returns
        -------
        Tally
            Itself.
        """
        if self.first is None or not self.first.signals:
            readable = [signal.copy() for signal in islice(filter(np.size, part.signals), 1)]
            self.first = replace(part, signals=readable, table=part.table[:0])
        self.lengths.update(signal.shape[-1] for signal in part.signals)
        for name, counts in self.values.items():
            counts.update(part.table[name].dropna().tolist())
        return self

    @property
    def summary(self) -> str:
        """What was read, in one line."""
        phrases = [_counted(self.lengths.total(), "signal")]
        if self.first and self.first.signals:
            phrases[0] += " " + _described(self.first, sorted(filter(None, self.lengths)))
        phrases += [_counted(len(found), name) for name, found in self.values.items() if found]
        if n_unreadable := self.lengths[0]:
            phrases.append(f"{n_unreadable:,} unreadable")
        return f"Read {', '.join(phrases)}."


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _described(first: SignalSet, lengths: list[int]) -> str:
    signal = first.signals[0]
    sources = [repr(name) for name, role in first.roles.items() if role == "samples"]
    words = [
        f"of {len(signal)} channels by" if signal.ndim == 2 else "of",
        " to ".join(f"{end:,}" for end in sorted({lengths[0], lengths[-1]})) + " samples",
        first.unit and f"in {first.unit}",
        first.sampling_rate and f"at {first.sampling_rate:g} Hz",
        sources and "from " + ", ".join(sources if len(sources) < 5 else [*sources[:2], "..."]),
        first.options.layout and f"(layout {first.options.layout})",
    ]
    return " ".join(map(str, filter(None, words)))
