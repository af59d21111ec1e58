"""The one conversion from what users pass as `X` to validated signals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import issparse

from skpointmachine.records import Records

BATCH_VALUES = 2**19  # converted at a time, so that memory stays flat on a fleet
LARGEST_VALUE = 1e100  # squares and their sums must stay finite


class Batch(NamedTuple):
    """Signals laid end to end: signal ``i`` is ``samples[:, bounds[i] : bounds[i + 1]]``."""

    samples: np.ndarray
    bounds: np.ndarray

    def split(self) -> list[np.ndarray]:
        """Return each signal as a ``(channels, T)`` view."""
        return [self.samples[:, start:stop] for start, stop in pairwise(self.bounds)]


@dataclass(frozen=True)
class Signals:
    """Validated signals, which iterate as ``(channels, T)`` float arrays without padding."""

    rows: np.ndarray | list[np.ndarray]
    n_channels: int
    lengths: np.ndarray

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, rows: slice | np.ndarray) -> "Signals":
        if isinstance(self.rows, list) and not isinstance(rows, slice):
            return Signals([self.rows[row] for row in rows], self.n_channels, self.lengths[rows])
        return Signals(self.rows[rows], self.n_channels, self.lengths[rows])

    def __iter__(self) -> Iterator[np.ndarray]:
        for row, length in zip(self.rows, self.lengths, strict=True):
            yield np.require(row[:, :length], np.float64, ["C", "W"])

    def batches(self) -> Iterator[Batch]:
        """Yield the signals in order, a bounded number of samples at a time."""
        for rows, samples, widths in _join(self.rows, self.n_channels):
            lengths = self.lengths[rows]
            if (lengths != widths).any():
                samples = np.compress(~np.isnan(samples[0]), samples, axis=1)
            yield Batch(samples, np.concatenate([[0], lengths.cumsum()]))

    def require_length(self, needed: int, reason: str) -> None:
        """Refuse the first signal that is shorter than `needed`."""
        if self.lengths.min() < needed:
            row = np.argmax(self.lengths < needed)
            raise ValueError(
                f"The signal in row {row} has {self.lengths[row]} samples, "
                f"but must have at least {needed} {reason}."
            )


def check_signals(X: Any, n_channels: int | None = None) -> Signals:
    """Validate a collection of signals without copying it.

    Parameters
    ----------
    X : array-like
        ``(n, T)``, ``(n, channels, T)``, a DataFrame with a signal per row, or a list, object
        array or Series of ``(T_i,)`` or ``(channels, T_i)``. NaN on the right is padding.
    n_channels : int, optional
        The number of channels seen in ``fit``.

    Examples
    --------
    >>> check_signals([[1, 2, 3], [4, 5, float("nan")], [6]]).lengths
    array([3, 2, 1])
    """
    rows = X.rows if isinstance(X, Signals) else _as_rows(X)
    found = len(rows[0])
    if n_channels is not None and found != n_channels:
        raise ValueError(
            f"X has {found} channel(s), but the model was fitted on {n_channels}. "
            "Pass the same channels in the same order."
        )
    if isinstance(X, Signals):
        return X
    lengths = [
        _measure(samples, widths, part.start) for part, samples, widths in _join(rows, found)
    ]
    return Signals(rows, found, np.concatenate(lengths))


def stack_padded(arrays: Sequence[np.ndarray]) -> np.ndarray:
    """Stack arrays that differ in their last axis, padding with NaN on the right."""
    width = max(array.shape[-1] for array in arrays)
    stacked = np.full((len(arrays), *arrays[0].shape[:-1], width), np.nan)
    for target, array in zip(stacked, arrays, strict=True):
        target[..., : array.shape[-1]] = array
    return stacked


def _as_rows(X: Any) -> np.ndarray | list[np.ndarray]:
    """Return something whose items are numeric ``(channels, T)`` arrays."""
    if isinstance(X, Records):
        raise ValueError(
            f"This step takes signals, but got the output of {X.source}. Check the order of steps."
        )
    if issparse(X):
        raise TypeError("Signals cannot be sparse; call X.toarray() first.")
    if not isinstance(X, list | tuple):
        # na_value turns the missing values of pandas' nullable types into padding.
        X = X.to_numpy(na_value=np.nan) if _is_nullable_frame(X) else np.asarray(X)
        if X.ndim == 0:
            raise ValueError(f"X must be a collection of signals; got {X.item()!r}.")
    if len(X) == 0:
        raise ValueError("X holds no signals; pass at least one.")
    if isinstance(X, np.ndarray) and X.dtype.kind in "fiub" and X.ndim in (2, 3) and X.size:
        return X.reshape(len(X), -1, X.shape[-1]) if X.ndim == 2 else X
    rows = [_as_row(signal, row) for row, signal in enumerate(X)]
    for row, signal in enumerate(rows):
        if len(signal) != len(rows[0]):
            raise ValueError(
                f"The signal in row {row} has {len(signal)} channel(s), but row 0 has "
                f"{len(rows[0])}. Give each signal the shape (channels, T)."
            )
    return rows


def _is_nullable_frame(X: Any) -> bool:
    return hasattr(X, "columns") and any(hasattr(kind, "na_value") for kind in X.dtypes)


def _as_row(signal: Any, row: int) -> np.ndarray:
    try:
        array = np.asarray(signal)
        if array.dtype.kind == "c":
            raise ValueError("Complex data not supported")
        if array.dtype.kind not in "fiub":
            array = array.astype(np.float64)
    except (TypeError, ValueError) as error:
        message = f"The signal in row {row} is not an array of real numbers: {error}."
        raise type(error)(message) from error
    if array.ndim not in (1, 2):
        raise ValueError(
            f"The signal in row {row} has shape {array.shape}, not (T,) or (channels, T). "
            "Reshape your data; for a single signal pass [signal]."
        )
    if array.size == 0:
        raise ValueError(f"The signal in row {row} has no samples; remove it.")
    return array[None] if array.ndim == 1 else array


def _join(
    rows: np.ndarray | list[np.ndarray], n_channels: int
) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
    """Yield runs of rows laid end to end, padding included, with the width of each row."""
    if isinstance(rows, np.ndarray):
        widths = np.full(len(rows), rows.shape[-1])
    else:
        widths = np.fromiter((row.shape[1] for row in rows), np.int64, len(rows))
    run = (widths.cumsum() - widths) * n_channels // BATCH_VALUES
    for start, stop in pairwise([0, *np.flatnonzero(run[1:] != run[:-1]) + 1, len(rows)]):
        part = rows[start:stop]
        if isinstance(part, np.ndarray):
            samples = part.transpose(1, 0, 2).reshape(n_channels, -1)
        else:
            samples = np.concatenate(part, axis=1)
        yield slice(start, stop), np.require(samples, np.float64, ["C", "W"]), widths[start:stop]


def _measure(samples: np.ndarray, widths: np.ndarray, first_row: int) -> np.ndarray:
    """Return each row's length without padding, or name the first sample that is unusable."""
    if samples.min() > -LARGEST_VALUE and samples.max() < LARGEST_VALUE:
        return widths
    starts = widths.cumsum() - widths

    def refuse(bad: np.ndarray, what: str, fix: str) -> None:
        if bad.any():
            position = np.argmax(bad.any(axis=0))
            row = np.searchsorted(starts, position, side="right") - 1
            raise ValueError(
                f"The signal in row {first_row + row} has {what} "
                f"at sample {position - starts[row]}. {fix}"
            )

    refuse(
        np.abs(samples) >= LARGEST_VALUE,
        f"infinity or a value beyond {LARGEST_VALUE:g}",
        "Repair or remove it.",
    )
    missing = np.isnan(samples)
    padding = missing.all(axis=0)
    resumes = np.append(~padding[1:], False)
    resumes[starts[1:] - 1] = False
    refuse(
        (missing & ~padding) | (padding & resumes),
        "NaN",
        "NaN may only pad the end, in all channels alike: fill the gap or remove the signal.",
    )
    lengths = widths - np.add.reduceat(padding, starts, dtype=np.int64)
    if not lengths.all():
        raise ValueError(f"The signal in row {first_row + lengths.argmin()} is all NaN; remove it.")
    return lengths
