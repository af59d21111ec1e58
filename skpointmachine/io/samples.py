"""Decide whether the samples of one signal are usable."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from skpointmachine.io.cells import Cells, Floats, kind_of, to_floats


class Reading(NamedTuple):
    """A signal, or an empty array and the reason."""

    samples: Floats
    problem: str = ""


def unreadable(problem: str) -> Reading:
    """Stand in for a signal that cannot be used."""
    return Reading(np.empty(0), problem)


def read_samples(cells: Cells, decimal: str = ".", rows: Cells | None = None) -> Reading:
    """Read one channel without its padding. `rows` places each sample, for the message."""
    if isinstance(cells, list):
        # Blank padding would send the whole row down the slow path of the conversion.
        end = len(cells) - cells.count("")
        if cells[end:].count("") == len(cells) - end:
            cells = cells[:end]
    samples = to_floats(cells, decimal)
    if len(samples) and np.isfinite(samples).all():
        return Reading(samples)

    filled = np.flatnonzero(~np.isnan(samples))
    if not len(filled):
        return unreadable("no samples")
    samples = samples[: filled[-1] + 1].copy()
    bad = np.flatnonzero(~np.isfinite(samples))
    if not len(bad):
        return Reading(samples)
    cell = cells[bad[0]]
    sample = f"sample {bad[0] + 1}" + ("" if rows is None else f" (row {rows[bad[0]]})")
    if np.isnan(samples[bad[0]]):
        return unreadable(f"{sample} is blank or NaN")
    other_mark = kind_of(cell) == "number" and ("," if decimal == "." else ".") in str(cell)
    hint = " (see decimal=)" if other_mark else ""
    return unreadable(f"{sample} is {str(cell)[:30]!r}, not a finite number{hint}")


def stack_channels(readings: Sequence[Reading], names: Sequence[str]) -> Reading:
    """Join channels into one signal, which is unreadable if any of them is."""
    if len(readings) == 1:
        return readings[0]
    for name, reading in zip(names, readings, strict=True):
        if reading.problem:
            return unreadable(f"channel {name}: {reading.problem}")
    lengths = [len(reading.samples) for reading in readings]
    if len(set(lengths)) > 1:
        return unreadable(f"channels differ in length: {', '.join(map(str, lengths))} samples")
    return Reading(np.array([reading.samples for reading in readings]))
