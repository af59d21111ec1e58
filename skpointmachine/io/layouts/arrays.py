"""Signals stored as arrays: a collection `X` with labels `y`, or a single recording."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skpointmachine.io.binary import Arrays
from skpointmachine.io.cells import to_text
from skpointmachine.io.layouts.detect import MAX_CHANNELS
from skpointmachine.io.names import bare, find, matches, only, role_of
from skpointmachine.io.options import ReadOptions
from skpointmachine.io.samples import Reading, read_samples, stack_channels
from skpointmachine.io.signal_set import SignalSet


def read_arrays(source: Arrays, options: ReadOptions) -> SignalSet:
    """Read the variables that `channels` names, or else the only one that can hold signals."""
    origin, variables = source.origin, source.variables
    numeric = [name for name, v in variables.items() if v.dtype.kind in "fiu" and v.size > 1]
    if not numeric:
        raise ValueError(f"{origin}: holds no array of real numbers.")
    wanted = options.channels or ()
    by_name = any(matches(name, numeric) for name in wanted) or not all(map(str.isdigit, wanted))
    if by_name:
        names = [find(name, numeric, "channels", origin) for name in wanted]
    elif "X" in numeric and np.squeeze(variables["X"]).ndim > 1:
        names = ["X"]
    else:
        candidates = [name for name in numeric if not role_of(name) or bare(name) == "y"]
        names = [only(candidates, "the variable of samples", "channels", origin)]

    is_audio = origin.lower().endswith(".wav")
    layout = "recording" if is_audio else options.layout
    blocks = [_as_collection(variables[name], layout, origin) for name in names]
    if len({len(block) for block in blocks}) > 1:
        raise ValueError(f"{origin}: the variables in channels= hold different numbers of signals.")
    traces = [block[:, at] for block in blocks for at in range(block.shape[1])]
    numbers = [str(at + 1) for at in range(len(traces))]
    if wanted and not by_name:
        traces = [traces[int(find(name, numbers, "channels", origin)) - 1] for name in wanted]
    elif len(traces) > 1 and len(traces[0]) == 1 and not is_audio:
        _refuse_time_axis(traces, origin)
    channels = tuple(wanted) if len(wanted) == len(traces) else None
    readings: list[Reading] = [
        stack_channels([read_samples(part) for part in parts], channels or numbers)
        for parts in zip(*traces, strict=True)
    ]

    places = [f"{origin}, signal {at + 1}" for at in range(len(readings))]
    details = pd.DataFrame({"place": places if len(places) > 1 else [origin]})
    label = next((name for name in variables if name not in names and role_of(name) == "label"), "")
    if options.label_column is not None:
        label = next(iter(matches(options.label_column, list(variables))), "")
        if options.label_column not in ("", *(options.optional_columns or ())):
            label = find(options.label_column, list(variables), "label_column", origin)
    if label and variables[label].size == len(readings):
        labels = [_scalar(value) for value in variables[label].ravel()]
        details["label"] = to_text(pd.Series(labels, dtype=object), merge_case=True)
    elif label and len(readings) > 1:
        raise ValueError(
            f"{origin}: {label} holds {variables[label].size} labels for {len(readings)} signals."
        )
    if options.label_column:
        options = replace(options, optional_columns=[options.label_column])
    result = SignalSet.from_readings(readings, details, options)
    return replace(
        result, channels=channels if by_name else None, sampling_rate=source.sampling_rate
    )


def _as_collection(array: NDArray[Any], layout: str | None, origin: str) -> NDArray[Any]:
    """Give an array the axes (signals, channels, samples)."""
    if array.ndim == 3 and array.shape[1] <= array.shape[2]:
        return array
    if array.ndim > 2:
        raise ValueError(f"{origin}: the shape {array.shape} is not (signals, channels, samples).")
    if array.ndim == 1 or 1 in array.shape:
        return array.reshape(1, 1, -1)
    is_tall = array.shape[0] > array.shape[1]
    if layout in ("recording", "folder"):
        return (array.T if is_tall else array)[np.newaxis]
    if layout is None and is_tall and array.shape[1] <= MAX_CHANNELS:
        raise ValueError(
            f"{origin}: the shape {array.shape} could be short signals or the channels of one "
            "recording. Pass layout='rows' or layout='recording'."
        )
    return array[:, np.newaxis]


def _refuse_time_axis(traces: list[NDArray[Any]], origin: str) -> None:
    for number, (trace,) in enumerate(traces, 1):
        if len(trace) > 20 and (trace[1:] > trace[:-1]).all():
            raise ValueError(
                f"{origin}: channel {number} only rises, as a time or an index does. "
                f"Choose among channels 1 to {len(traces)} with channels=."
            )


def _scalar(value: Any) -> Any:
    """Unwrap a label from a MATLAB cell or a NumPy byte string."""
    value = value.item() if isinstance(value, np.ndarray) and value.size == 1 else value
    return value.decode(errors="replace") if isinstance(value, bytes) else value
