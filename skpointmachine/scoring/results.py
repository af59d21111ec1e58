"""The results table: a row per signal, with its verdict and what the export says of it."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Unpack

import numpy as np
import pandas as pd

from skpointmachine.current.channels import phase_channels
from skpointmachine.current.quantities import ThrowQuantities
from skpointmachine.io import SignalSet
from skpointmachine.io.options import ReadKeywords
from skpointmachine.mismatch import BatchMismatchWarning
from skpointmachine.scoring.exports import mismatch_of, read_for
from skpointmachine.scoring.groups import group_columns
from skpointmachine.scoring.model import DescribedModel, describe
from skpointmachine.scoring.verdicts import FAULTY, UNKNOWN, UNREADABLE, answers

OnMismatch = Callable[[BatchMismatchWarning, DescribedModel, SignalSet], None]


def score_signals(
    model: Any,
    source: Any,
    *,
    classifier: Any = None,
    resample: float | None = None,
    **options: Unpack[ReadKeywords],
) -> pd.DataFrame:
    """Give each signal of an export a verdict, as ``skpointmachine score`` does.

    A file is worked through in parts. A signal that cannot be scored gets the verdict
    ``"unreadable"``, with the reason under ``problem``.

    Parameters
    ----------
    model : path, ModelFile or fitted estimator
        A detector or a classifier, of current or of vibration.
    source : path, DataFrame or SignalSet
        The export, or what `read_signals` made of it.
    classifier : path, ModelFile or fitted estimator, optional
        Gives a likely name to each signal that the detector `model` flags.
    resample : float, optional
        Give each signal this many times as many samples first.
    **options
        Options of `read_signals`. Each replaces the one that the model remembers.

    Returns
    -------
    DataFrame of shape (n_signals, n_columns)
        In input order: ``id``, ``score`` and ``verdict``; then a detector's ``p_value``, or a
        classifier's ``probability_<class>``; ``diagnosis`` and ``confidence`` with `classifier`;
        the `ThrowQuantities` for current; and the rest of the reader's table.

    Warns
    -----
    BatchMismatchWarning
        If the export seems to differ from training in unit, sampling rate or channel order.

    Examples
    --------
    >>> import pandas as pd
    >>> from skpointmachine import make_current_detector
    >>> from skpointmachine.datasets import make_current_curves
    >>> X, _ = make_current_curves(100, 0, random_state=0)
    >>> export = pd.DataFrame({"id": ["a", "b"], "curve": ["0 5 9 9 9 9 0", "0 5 x 0"]})
    >>> score_signals(make_current_detector().fit(X), export)["verdict"].tolist()
    ['faulty', 'unreadable']
    """
    described, namer = describe(model), None if classifier is None else describe(classifier)
    parts = read_for(described, source, options, resample)
    scored = score_parts(
        described, namer, parts, lambda found, *_: warnings.warn(found, stacklevel=5)
    )
    return pd.concat([results for _, results in scored])


def score_parts(
    model: DescribedModel,
    classifier: DescribedModel | None,
    parts: Iterable[SignalSet],
    on_mismatch: OnMismatch,
) -> Iterator[tuple[SignalSet, pd.DataFrame]]:
    """Yield each part with its results, which are indexed by the row in the whole export."""
    if classifier:
        _check_pair(model, classifier)
    models = [model, classifier] if classifier else [model]
    n_done, is_checked = 0, False
    per_columns: list[list[str]] = [[] for _ in models]
    for part in parts:
        if not is_checked and (part.table["problem"] == "").any():
            is_checked = True
            per_columns = [group_columns(part.table, each.per) for each in models]
            for each in models:
                if mismatch := mismatch_of(each, part):
                    on_mismatch(mismatch, each, part)
        with warnings.catch_warnings(action="ignore", category=BatchMismatchWarning):
            results = _results(part, model, classifier, per_columns)
        yield part, results.set_axis(pd.RangeIndex(n_done, n_done + len(results)))
        n_done += len(results)


def _check_pair(model: DescribedModel, classifier: DescribedModel) -> None:
    if (model.task, classifier.task) != ("detect", "classify"):
        raise ValueError(
            "With classifier= the first model must be a detector and the second a classifier, "
            f"but their tasks are {model.task} and {classifier.task}."
        )
    if model.signal != classifier.signal:
        raise ValueError(
            f"The detector is for {model.signal}, but the classifier is for {classifier.signal}."
        )


def _results(
    part: SignalSet,
    model: DescribedModel,
    classifier: DescribedModel | None,
    per_columns: list[list[str]],
) -> pd.DataFrame:
    details = part.table.reset_index(drop=True)
    readable = np.flatnonzero(details["problem"] == "")
    found, problems = answers(model, part.signals, details, readable, per_columns[0])
    details.loc[list(problems), "problem"] = list(problems.values())
    if classifier:
        flagged = found.index[found["verdict"] == FAULTY].to_numpy(int)
        named, _ = answers(classifier, part.signals, details, flagged, per_columns[1])
        # A flagged signal that is most like the healthy class has a fault with no name yet.
        is_fault = ~named["verdict"].map(classifier.is_healthy).astype(bool)
        named = named[is_fault & (named["verdict"] != UNKNOWN)]
        found["diagnosis"] = named["verdict"].reindex(flagged, fill_value=UNKNOWN)
        found["confidence"] = named["score"]
    if model.signal == "current":
        rate = part.sampling_rate or model.sampling_rate
        throws = _phases([part.signals[row] for row in found.index], part.channels)
        found = found.join(_quantities(throws, found.index, rate))
    details = details.rename(columns={name: f"input_{name}" for name in found})
    results = details[["id"]].join(found).join(details.drop(columns="id"))
    return results.fillna({"verdict": UNREADABLE})


def _phases(throws: list[np.ndarray], names: Sequence[str] | None) -> list[np.ndarray]:
    if not names or len(phases := phase_channels(len(names), names)) == len(names):
        return throws
    return [throw[phases] for throw in throws]


def _quantities(throws: list[np.ndarray], rows: pd.Index, rate: float | None) -> pd.DataFrame:
    measure = ThrowQuantities(rate)
    values = measure.transform(throws) if throws else None
    return pd.DataFrame(values, rows, measure.get_feature_names_out(), dtype=float)
