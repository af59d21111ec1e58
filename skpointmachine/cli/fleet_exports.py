"""Exports for `skpointmachine monitor`: read in large batches, and held against the fleet file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, groupby, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skpointmachine.cli import inputs
from skpointmachine.io import SignalSet, iter_signals
from skpointmachine.io.names import bare, listing
from skpointmachine.mismatch import find_mismatch, profile_signals
from skpointmachine.monitoring.blocks import KEYS
from skpointmachine.monitoring.monitor import FleetMonitor

BATCH_VALUES = 2**26  # each batch folds its days anew, so a busy day should fit in one
SAME_RATE = 0.01  # stricter than the readers', since any difference would trend as throw time
N_COMPARED = 48  # normal throws that an export's unit is held against


@dataclass
class LeftOut:
    """The signals that could not be used."""

    count: int = 0
    first: str = ""


def in_the_future(times: pd.Series) -> pd.Series:
    """Mark the times that no time zone explains."""
    return times > pd.Timestamp.now() + pd.Timedelta(days=2)


def read_batches(
    paths: Sequence[Path], options: dict[str, Any], machine: str | None, left_out: LeftOut
) -> Iterator[SignalSet]:
    """Yield the signals that have a machine and a time, with a table of the monitor's columns."""
    parts = (
        _placed(part, path, machine, left_out)
        for path in paths
        for part in inputs.announced(iter_signals(path, on_error="keep", **options))
    )
    for _, alike in groupby(filter(len, parts), lambda p: (p.channels, p.sampling_rate, p.unit)):
        yield from _gathered(alike)


def conformed(batch: SignalSet, monitor: FleetMonitor, force: bool) -> list[np.ndarray]:
    """Return a batch's signals in the fleet's order of channels, or refuse what does not fit."""
    rate, signals = monitor.sampling_rate or batch.sampling_rate, batch.signals
    if rate and batch.sampling_rate and abs(batch.sampling_rate / rate - 1) > SAME_RATE:
        raise ValueError(
            f"The export's sampling rate is {batch.sampling_rate:g} Hz, but the fleet's is "
            f"{rate:g} Hz. Keep machines of another rate in a fleet file of their own."
        )
    monitor.sampling_rate, monitor.unit = rate, monitor.unit or batch.unit
    if batch.channels and not monitor.channel_names:
        monitor.channel_names = list(batch.channels)
    elif batch.channels and monitor.channel_names and len(batch.channels) > 1:
        given, known = ([*map(bare, names)] for names in (batch.channels, monitor.channel_names))
        if sorted(given) != sorted(known):
            raise ValueError(
                f"The export has the channels {listing(batch.channels)}, but the fleet has "
                f"{listing(monitor.channel_names)}. Pick them with channels=."
            )
        if given != known:
            order = [given.index(name) for name in known]
            signals = [signal[order] if signal.size else signal for signal in signals]
    if not force:
        _check_unit(signals, monitor)
    return signals


def _placed(part: SignalSet, path: Path, machine: str | None, left_out: LeftOut) -> SignalSet:
    table = part.table.fillna({"machine": machine}) if machine else part.table
    problems = table["problem"].to_numpy(object, copy=True)
    is_readable, is_placed = problems == "", np.ones(len(table), bool)
    for name in ("machine", "time"):
        missing = table[name].isna().to_numpy()
        if missing.all() and is_readable.any():
            other = ", or the machine itself with --machine" if name == "machine" else ""
            raise ValueError(f"{path} gives no {name}. Name the column with {name}_column={other}.")
        problems[missing & is_readable], is_placed = f"it has no {name}.", is_placed & ~missing
    # One mistyped year would otherwise make every machine look silent, for good.
    is_early = in_the_future(table["time"]).to_numpy()
    problems[is_early], is_placed = "its time lies in the future.", is_placed & ~is_early
    if len(bad := np.flatnonzero(problems != "")):
        left_out.count += len(bad)
        left_out.first = left_out.first or f"{table['place'].iloc[bad[0]]}: {problems[bad[0]]}"
    signals = list(compress(part.signals, is_placed))
    return replace(part, signals=signals, table=table.loc[is_placed, list(KEYS)])


def _gathered(parts: Iterable[SignalSet]) -> Iterator[SignalSet]:
    held: list[SignalSet] = []
    n_values = 0
    for part in parts:
        held.append(part)
        n_values += sum(signal.size for signal in part.signals)
        if n_values >= BATCH_VALUES:
            yield _joined(held)
            held, n_values = [], 0
    if held:
        yield _joined(held)


def _joined(parts: list[SignalSet]) -> SignalSet:
    table = pd.concat([part.table for part in parts], ignore_index=True)
    return replace(parts[0], signals=[s for part in parts for s in part.signals], table=table)


def _check_unit(signals: list[np.ndarray], monitor: FleetMonitor) -> None:
    """Refuse an export in another unit, which would stay on file as a fault of every machine."""
    keys = islice((key for key in monitor.examples_ if key[2] == "normal"), N_COMPARED)
    if normals := [monitor.examples_[key] for key in keys]:
        sample = [signal for signal in signals[:: len(signals) // N_COMPARED + 1] if signal.size]
        mismatch = find_mismatch(profile_signals(normals), sample)
        if mismatch and mismatch.cause == "unit":
            raise ValueError(
                f"The export's signals are about {mismatch.factor:g} times as large as the "
                "fleet's, so their unit probably differs. Set it right with scale=, or use --force."
            )
