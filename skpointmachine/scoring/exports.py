"""Reading an export as a model was taught to, and checking that the two belong together."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from skpointmachine.errors import SignalError
from skpointmachine.io import SignalSet, iter_signals
from skpointmachine.io.names import bare, fold
from skpointmachine.io.signal_set import RATE_TOLERANCE
from skpointmachine.kernels.batch_causes import STANDARD_GRAVITY
from skpointmachine.mismatch import MAX_BATCH, BatchMismatchWarning, find_mismatch
from skpointmachine.parameters import check_real
from skpointmachine.scoring.model import DescribedModel
from skpointmachine.signals import thin_out

UNIT_SIZES = ({"ma": 1e-3, "a": 1.0}, {"w": 1.0, "kw": 1e3}, {"m/s2": 1.0, "g": STANDARD_GRAVITY})


def read_for(
    model: DescribedModel, source: Any, given: Mapping[str, Any], resample: float | None = None
) -> Iterator[SignalSet]:
    """Yield the parts of `source`, read with the `given` options and else with the model's."""
    # The model's rate is held against the file's in `mismatch_of`, which can name a remedy.
    options: dict[str, Any] = {**model.options, "sampling_rate": None}
    if resample is not None:
        check_real("resample", resample, 0.01, 100)
        lengths = (name for name in ("window", "hop") if options.get(name))
        options |= {name: max(1, round(options[name] / resample)) for name in lengths}
    if isinstance(source, SignalSet) and given:
        raise ValueError(f"A SignalSet is already read, so {next(iter(given))}= cannot apply.")
    is_read = isinstance(source, SignalSet)
    for part in (
        [source] if is_read else iter_signals(source, on_error="keep", **options | {**given})
    ):
        yield part if resample is None else _resampled(part, resample, model.signal)


def mismatch_of(model: DescribedModel, part: SignalSet) -> BatchMismatchWarning | None:
    """Return how signals differ from the model's, by what the file states or else by their look."""
    readable = np.flatnonzero(part.table["problem"] == "")
    sample = [np.atleast_2d(part.signals[row]) for row in thin_out(readable, MAX_BATCH)]
    if sample and model.n_channels not in (None, len(sample[0])):
        raise ValueError(
            f"The input has {len(sample[0])} channel(s), but the model was fitted on "
            f"{model.n_channels}. Pick them with channels=."
        )
    return (
        _named_channels(model, part, sample)
        or _stated_rate(model, part)
        or _stated_unit(model, part)
        or _by_look(model, sample)
    )


def _by_look(model: DescribedModel, sample: list[np.ndarray]) -> BatchMismatchWarning | None:
    try:
        return find_mismatch(model.profile, sample)
    except SignalError as error:  # scoring will give it a row of its own
        return _by_look(model, sample[: error.row] + sample[error.row + 1 :])


def _named_channels(
    model: DescribedModel, part: SignalSet, sample: list[np.ndarray]
) -> BatchMismatchWarning | None:
    if not part.channels or not model.channels:
        return None
    given, fitted = ([bare(name) for name in names] for names in (part.channels, model.channels))
    if given == fitted:
        return None
    finding = (
        f"The input has the channels {', '.join(part.channels)}, but the model was fitted on "
        f"{', '.join(model.channels)}."
    )
    if sorted(given) != sorted(fitted):
        raise ValueError(finding)
    order = tuple(map(given.index, fitted))
    by_name = _by_look(model, [signal[list(order)] for signal in sample])
    if by_name and by_name.cause == "channel order":
        return None  # the file's names are wrong, and the user has mended that
    return BatchMismatchWarning("channel order", order=order, finding=finding)


def _stated_rate(model: DescribedModel, part: SignalSet) -> BatchMismatchWarning | None:
    rate, fitted = part.sampling_rate, model.sampling_rate
    if not rate or not fitted or abs(rate / fitted - 1) <= RATE_TOLERANCE:
        return None
    finding = (
        f"The input's sampling rate is {rate:g} Hz, but the model was fitted at {fitted:g} Hz."
    )
    return BatchMismatchWarning("sampling rate", rate / fitted, finding=finding)


def _stated_unit(model: DescribedModel, part: SignalSet) -> BatchMismatchWarning | None:
    unit, fitted = (fold(name or "").replace("^", "") for name in (part.unit, model.unit))
    for sizes in UNIT_SIZES:
        if unit != fitted and {unit, fitted} <= sizes.keys():
            finding = f"The input is in {part.unit}, but the model was fitted in {model.unit}."
            return BatchMismatchWarning("unit", sizes[fitted] / sizes[unit], finding=finding)
    return None


def _resampled(part: SignalSet, factor: float, kind: str) -> SignalSet:
    from scipy.signal import resample_poly  # slow to import, and seldom needed

    up, down = Fraction(factor).limit_denominator(500).as_integer_ratio()

    def resampled(signal: np.ndarray) -> np.ndarray:
        if kind == "vibration":
            return resample_poly(signal, up, down, axis=-1, padtype="mean")
        # A logger takes single samples of current; a filter would blunt the inrush, and ring.
        old = np.arange(signal.shape[-1])
        new = np.arange(0, len(old), down / up)
        return np.apply_along_axis(lambda samples: np.interp(new, old, samples), -1, signal)

    signals = [resampled(signal) if signal.size else signal for signal in part.signals]
    rate = part.sampling_rate and part.sampling_rate * up / down
    return replace(part, signals=signals, sampling_rate=rate)
