"""A model's answers about a part of an export, as columns of the results."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from skpointmachine.errors import SignalError
from skpointmachine.progress import with_progress
from skpointmachine.scoring.groups import groups_for
from skpointmachine.scoring.model import DescribedModel
from skpointmachine.steps import before_last_step, last_step

CHUNKS = {"current": 8192, "vibration": 64}  # signals between two steps of the progress bar
HEALTHY, FAULTY, UNKNOWN, UNREADABLE = "healthy", "faulty", "unknown", "unreadable"

Columns = dict[str, Any]


def answers(
    model: DescribedModel,
    signals: Sequence[np.ndarray],
    table: pd.DataFrame,
    rows: np.ndarray,
    per_columns: Sequence[str],
) -> tuple[pd.DataFrame, dict[int, str]]:
    """Return the model's columns for `rows`, and the problem of each row that it refuses."""
    shares = [(model.estimator, rows)]
    if model.per and len(rows):
        members = model.estimator.assign(groups_for(model.estimator, table, per_columns)[rows])
        shares = [(member, rows[positions]) for member, positions in members]
    size = CHUNKS[model.signal]
    chunks = [(m, own[at : at + size]) for m, own in shares for at in range(0, len(own), size)]
    answer = _detect if model.task == "detect" else _classify
    problems: dict[int, str] = {}
    parts = [
        part
        for member, chunk in with_progress(chunks, "Scoring")
        for part in _around_refusals(answer, member, signals, chunk, problems)
    ]
    return (pd.concat(parts) if parts else _no_answers(model)), problems


def _around_refusals(
    answer: Callable[[Any, list[np.ndarray]], Columns],
    estimator: Any,
    signals: Sequence[np.ndarray],
    rows: np.ndarray,
    problems: dict[int, str],
) -> Iterator[pd.DataFrame]:
    pending = [rows]
    while pending:
        rows = pending.pop()
        try:
            if len(rows):
                yield pd.DataFrame(answer(estimator, [signals[row] for row in rows]), index=rows)
        except SignalError as error:
            problems[rows[error.row]] = error.problem
            # In halves, so that many refusals do not each cost a pass over all the rest.
            pending += np.array_split(np.delete(rows, error.row), 2)


def _detect(estimator: Any, signals: list[np.ndarray]) -> Columns:
    scores, detector = estimator.score_samples(signals), last_step(estimator)
    return {
        "score": scores,
        "verdict": np.where(scores < detector.offset_, FAULTY, HEALTHY),
        "p_value": detector.p_values_of(scores),
    }


def _classify(estimator: Any, signals: list[np.ndarray]) -> Columns:
    classifier, table = last_step(estimator), before_last_step(estimator, signals)
    if hasattr(classifier, "predict_with_proba"):
        labels, probabilities = classifier.predict_with_proba(table)
    else:
        labels, probabilities = classifier.predict(table), classifier.predict_proba(table)
    is_trained = pd.Series(labels).isin(classifier.classes_)
    return {
        "score": probabilities.max(axis=1),
        "verdict": np.where(is_trained, labels.astype(str), UNKNOWN),
        **dict(zip(_probability_columns(classifier), probabilities.T, strict=True)),
    }


def _no_answers(model: DescribedModel) -> pd.DataFrame:
    extra = ["p_value"] if model.task == "detect" else _probability_columns(model.pooled)
    return pd.DataFrame(columns=["score", "verdict", *extra], dtype=float).astype(
        {"verdict": object}
    )


def _probability_columns(classifier: Any) -> list[str]:
    return [f"probability_{name}" for name in classifier.classes_]
