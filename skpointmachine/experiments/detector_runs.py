"""Scoring many settings of detectors on the same splits, with no fit made twice."""

from collections.abc import Iterable
from itertools import product
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils.parallel import delayed

from skpointmachine.compose.subsets import take
from skpointmachine.errors import counting_rows_as
from skpointmachine.experiments.candidates import identity
from skpointmachine.folds import Split
from skpointmachine.model_selection.scores import final_detector, new_scores, training_scores
from skpointmachine.parallel import in_parallel
from skpointmachine.progress import with_progress


def score_models(
    models: Iterable[Any], X: Any, splits: list[Split], n_jobs: int | None, progress: bool | None
) -> list[list[np.ndarray]]:
    """Return, for each unfitted model, its scores of each split's test rows."""
    fronts: dict[Any, tuple[Any, dict[Any, Any]]] = {}  # with the detectors that follow each
    places = []
    for model in models:
        is_pipeline = isinstance(model, Pipeline)
        steps, detector = (model.steps[:-1], model[-1]) if is_pipeline else ([], model)
        detector_key = identity(detector)
        front_key = identity([step for _, step in steps]) if steps else detector_key
        fronts.setdefault(front_key, (steps, {}))[1][detector_key] = detector
        places.append((front_key, detector_key))

    work = list(product(fronts, range(len(splits))))
    with TemporaryDirectory() as cache:
        tasks = (delayed(_score_split)(*fronts[key], X, *splits[i], cache) for key, i in work)
        results = with_progress(in_parallel(tasks, n_jobs), "Fits", len(work), show=progress)
        found = {
            (key, detector_key, split): scores
            for (key, split), result in zip(work, results, strict=True)
            for detector_key, scores in zip(fronts[key][1], result, strict=True)
        }
    return [[found[*place, split] for split in range(len(splits))] for place in places]


def _score_split(
    steps: list[tuple[str, Any]],
    detectors: dict[Any, Any],
    X: Any,
    train: np.ndarray,
    test: np.ndarray,
    cache: str,
) -> list[np.ndarray]:
    # Through the cache, fronts that differ only after the network train it once.
    memory = cache if len(steps) > 2 and isinstance(identity(steps), str) else None
    front = clone(Pipeline([*steps, ("the detectors", "passthrough")], memory=memory))
    with counting_rows_as(train):
        training = front.fit_transform(take(X, train))
        fitted = [clone(detector).fit(training) for detector in detectors.values()]
    ranks_fitted = np.array_equal(train, test)
    with counting_rows_as(test):
        testing = training if ranks_fitted else front.transform(take(X, test))
        return [_scores(*final_detector(model, testing), ranks_fitted) for model in fitted]


def _scores(detector: Any, X: Any, ranks_fitted: bool) -> np.ndarray:
    kept = training_scores(detector) if ranks_fitted else None
    return new_scores(detector, X) if kept is None else kept
