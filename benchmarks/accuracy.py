"""Every method on labelled data sets, with its defaults and one seed.

Usage: python -m benchmarks.accuracy DATA [METHOD ...]

DATA has the folders ``current`` and ``vibration``, of ``.npz`` files with ``X``, ``y`` (text, with
"healthy" in the current sets) and ``fold``.
"""

import math
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

import skpointmachine as spm
from benchmarks.timing import header, row

FAULTS_PER_HEALTHY = 309 / 2991  # as in Cu-3300
FAULTS_DRAWN = 200  # over all draws, so that a small set gets more of them
AUC = spm.detection_auc("healthy")


class DataSet(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    fold: np.ndarray

    def folds(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        return LeaveOneGroupOut().split(self.X, self.y, self.fold)


def load(scheme: str) -> dict[str, DataSet]:
    """Read the sets of one scheme from the folder named on the command line."""
    files = {path.stem: np.load(path) for path in sorted(Path(sys.argv[1], scheme).glob("*.npz"))}
    return {name: DataSet(f["X"].astype(float), f["y"], f["fold"]) for name, f in files.items()}


def detection(model: Any, data: DataSet) -> list[float]:
    """Return the AUC after a healthy-only fit on other folds, and on an unlabelled mix."""
    X, y, _ = data
    healthy, faulty = np.flatnonzero(y == "healthy"), np.flatnonzero(y != "healthy")
    held_out = [
        AUC(clone(model).fit(X[np.intersect1d(train, healthy)]), X[test], y[test])
        for train, test in data.folds()
    ]
    n_faults = min(len(faulty), round(len(healthy) * FAULTS_PER_HEALTHY))
    mixed = []
    for rng in map(np.random.default_rng, range(math.ceil(FAULTS_DRAWN / n_faults))):
        rows = rng.permutation(np.append(healthy, rng.choice(faulty, n_faults, replace=False)))
        mixed.append(AUC(clone(model).fit(X[rows]), X[rows], y[rows]))
    return [float(np.mean(held_out)), float(np.mean(mixed))]


def predictions(model: Any, data: DataSet) -> np.ndarray:
    """Predict each fold from the others."""
    return cross_val_predict(model, data.X, data.y, cv=data.folds())


def classification(model: Any, data: DataSet) -> list[float]:
    """Return the balanced accuracy over the folds."""
    return [balanced_accuracy_score(data.y, predictions(model, data))]


def table(
    models: dict[str, Any], sets: dict[str, DataSet], measure: Callable[[Any, DataSet], list[float]]
) -> None:
    """Print a row per model and a column per set."""
    header("Method", *sets, "Mean")
    for name, model in models.items():
        figures = [measure(model, data) for data in sets.values()]
        cells = (" / ".join(f"{figure:.3f}" for figure in pair) for pair in figures)
        row(name, *cells, float(np.mean(figures)))


def main() -> None:
    schemes: list[Any] = [
        ("current", spm.CURRENT_METHODS, spm.make_current_detector, detection),
        ("vibration", spm.VIBRATION_METHODS, spm.make_vibration_classifier, classification),
    ]
    for scheme, methods, make, measure in schemes:
        wanted = [method for method in methods if method in (sys.argv[2:] or methods)]
        table({f"`{m}`": make(m, random_state=0) for m in wanted}, load(scheme), measure)
    for name, data in load("vibration").items():
        right = predictions(spm.make_vibration_classifier(), data) == data.y
        if not right.all():
            header(f"`recommended` on {name}, by fold", *np.unique(data.fold))
            for label in np.unique(data.y):
                cells = (right[(data.y == label) & (data.fold == f)] for f in np.unique(data.fold))
                row(label, *(f"{cell.sum()} of {len(cell)}" for cell in cells))


if __name__ == "__main__":
    main()
