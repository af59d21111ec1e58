"""The recommended methods with one part taken away, as one table.

Usage: python -m benchmarks.ablations DATA   (see benchmarks/accuracy.py)
"""

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.metrics import balanced_accuracy_score

import skpointmachine as spm
from benchmarks.accuracy import DataSet, classification, detection, load
from benchmarks.timing import header, row
from skpointmachine.datasets import make_current_curves, make_vibration_signals
from skpointmachine.kernels.curve_views import STATISTICS
from skpointmachine.kernels.vibration_features import VIEWS

FEW = 5  # training recordings per class
CURRENT: dict[str, dict[str, Any]] = {
    "nothing": {},
    "the shape view": {"detect__shape": "drop"},
    "the allowance for jitter": {"detect__shape__jitter": 0},
    "the phases view": {"detect__phases": "drop"},
    **{
        name: {"detect__phases__statistics": [kept for kept in STATISTICS if kept != name]}
        for name in STATISTICS
    },
    "duration": {"detect__phases__duration": False},
}
VIBRATION: dict[str, dict[str, Any]] = {
    "nothing": {},
    **{
        name: {"features__transformer__views": [kept for kept in VIEWS if kept != name]}
        for name in VIEWS
    },
    "the vote (one discriminant)": {"classify__block_size": 10_000},
}


def from_few(model: Any, data: DataSet) -> float:
    """Train on a few recordings per class from one fold, and predict the other folds."""
    table, scores = model[0].transform(data.X), []
    for rest, fold in data.folds():
        few = np.concatenate([fold[data.y[fold] == label][:FEW] for label in np.unique(data.y)])
        answers = clone(model[-1]).fit(table[few], data.y[few]).predict(table[rest])
        scores.append(balanced_accuracy_score(data.y[rest], answers))
    return float(np.mean(scores))


def simulated(X: np.ndarray, y: np.ndarray) -> DataSet:
    return DataSet(X, y, np.arange(len(y)) % 3)


def main() -> None:
    header(
        "Scheme", "Taken away", "Measured sets", "Their mean", "From few recordings", "Simulated"
    )
    schemes: list[Any] = [
        ("current", CURRENT, spm.make_current_detector, detection, make_current_curves),
        (
            "vibration",
            VIBRATION,
            spm.make_vibration_classifier,
            classification,
            make_vibration_signals,
        ),
    ]
    for scheme, changes, make, measure, simulate in schemes:
        sets, extra = load(scheme).values(), simulated(*simulate(random_state=31))
        for name, change in changes.items():
            model = make().set_params(**change)
            figures = [np.mean(measure(model, data)) for data in sets]
            few = np.mean([from_few(model, data) for data in sets]) if scheme == "vibration" else ""
            cells = " / ".join(f"{figure:.3f}" for figure in figures)
            row(scheme, name, cells, np.mean(figures), few, np.mean(measure(model, extra)))


if __name__ == "__main__":
    main()
