"""Draw the pictures in the docs, from simulated data.

Usage: python -m benchmarks.figures
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

import skpointmachine as spm
from skpointmachine import plotting
from skpointmachine.datasets import make_current_curves, make_vibration_signals

FOLDER = Path(__file__).parents[1] / "docs" / "figures"


@contextmanager
def figure(name: str, n_columns: int, height: float = 3.6) -> Iterator[Any]:
    drawing, axes = plt.subplots(1, n_columns, figsize=(10, height), layout="constrained")
    yield axes
    drawing.savefig(FOLDER / f"{name}.png", dpi=90)


def current() -> None:
    X, y = make_current_curves(900, 90, random_state=0)
    paper = (
        spm.make_current_detector("weighted-ii", random_state=0).set_params(weight__alpha=2).fit(X)
    )
    ours = spm.make_current_detector().fit(X)
    with figure("segments", 2) as (left, right):
        plotting.plot_segments(paper, X[y == "healthy"][0], ax=left)
        plotting.plot_kernel_pca(paper[:-1].transform(X), y, ax=right)
    with figure("explanations", 2) as axes:
        for ax, fault in zip(axes, ("friction", "chatter"), strict=True):
            worst = ours.score_samples(X[y == fault]).argmin()
            plotting.plot_explanation(spm.explain(ours, X[y == fault])[worst], ax=ax).set_title(
                fault
            )
    sweeps = {"alpha": {"weight__alpha": [0, 0.1, 1, 10, 100]}}
    result = spm.compare_current(
        X, y, methods=["recommended"], n_neighbors=[20, 120], sweeps=sweeps
    )
    with figure("selection", 2) as (left, right):
        scores = {"weighted-ii": paper.score_samples(X), "recommended": ours.score_samples(X)}
        plotting.plot_roc(scores, y, healthy="healthy", ax=left)
        plotting.plot_auc(result.sweeps["alpha"], "alpha", ax=right)


def vibration() -> None:
    X, y = make_vibration_signals(random_state=0)
    model = spm.make_vibration_classifier("vmd-mpe-relieff", random_state=0).fit(X[:261], y[:261])
    with figure("modes", 1, 4.6) as ax:
        plotting.plot_modes(
            spm.vmd(X[np.argmax(y == "load-4kN")], n_keep=12), sampling_rate=5120, ax=ax
        )
    with figure("tuning", 2) as (left, right):
        plotting.plot_relieff_weights(model["select"], ax=left)
        plotting.plot_swarm(model["classify"], ax=right)
    with figure("confusion", 1, 4.6) as ax:
        plotting.plot_confusion(y[261:], model.predict(X[261:]), ax=ax)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    current()
    vibration()
