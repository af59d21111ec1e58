"""Plots of the current scheme."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import RocCurveDisplay

from skpointmachine.baselines.kernel_pca import StandardKernelPCA
from skpointmachine.current.explainer import Explanation
from skpointmachine.current.weighter import VarianceBinWeighter
from skpointmachine.model_selection import healthy_mask
from skpointmachine.plotting.axes import axes_or_new
from skpointmachine.signals import check_signals


def plot_segments(model: Any, curve: Any, *, ax: Any = None) -> Any:
    """Draw a curve over its segments, each as high as its weight in a fitted pipeline."""
    positions = [i for i, step in enumerate(model) if isinstance(step, VarianceBinWeighter)]
    if not positions:
        raise ValueError(
            "model must be a pipeline with a VarianceBinWeighter, such as weighted-ii."
        )
    codes = model[: positions[0]].transform([curve])
    weights = model[positions[0]].segment_weights(codes)
    [samples] = check_signals([curve])
    ax = axes_or_new(ax)
    ax.plot(samples.T)
    ax.set(xlabel="Sample", ylabel="Current")
    bars = ax.twinx()
    widths = codes["stop"] - codes["start"]
    bars.bar(codes["start"], weights, widths, align="edge", color="C1", ec="k", alpha=0.2)
    bars.set(ylabel="Weight of segment", ylim=(0, 1.05))
    return ax


def plot_kernel_pca(features: Any, y: Any, *, gamma: float | None = None, ax: Any = None) -> Any:
    """Map a table, such as ``model[:-1].transform(X)``, to a plane, coloured by label."""
    points, y = StandardKernelPCA(2, gamma=gamma).fit_transform(np.asarray(features)), np.asarray(y)
    ax = axes_or_new(ax)
    for label in pd.Series(y).value_counts().index:
        ax.scatter(*np.asarray(points)[y == label].T, s=10, label=str(label))
    ax.set(xlabel="Component 1", ylabel="Component 2")
    ax.legend(fontsize="small")
    return ax


def plot_roc(scores: Mapping[str, Any], y: Any, *, healthy: Any, ax: Any = None) -> Any:
    """Draw a ROC curve for each named array of ``score_samples``; faults are the positives."""
    is_faulty, ax = ~healthy_mask(y, healthy), axes_or_new(ax)
    for name, values in scores.items():
        RocCurveDisplay.from_predictions(is_faulty, -np.asarray(values), name=name, ax=ax)
    ax.set(xlabel="Healthy throws flagged", ylabel="Faults caught")
    return ax


def plot_auc(sweep: pd.DataFrame, parameter: str, *, ax: Any = None) -> Any:
    """Draw AUC against one column of a sweep from `compare_current`, a line per other setting."""
    others = [column for column in sweep if column not in (parameter, "auc", "spread")]
    ax = axes_or_new(ax)
    for setting, line in sweep.groupby(others) if others else [((), sweep)]:
        label = ", ".join(f"{name} = {value}" for name, value in zip(others, setting, strict=True))
        line = line.sort_values(parameter)
        ax.errorbar(
            line[parameter].astype(str), line["auc"], line["spread"], marker="o", label=label
        )
    ax.set(xlabel=parameter, ylabel="AUC")
    if others:
        ax.legend(fontsize="small")
    return ax


def plot_explanation(
    explanation: Explanation, *, channel: int | None = None, ax: Any = None
) -> Any:
    """Draw a throw over its nearest healthy curve, by default in the channel that deviates most."""
    channel = explanation.channel if channel is None else channel
    ax = axes_or_new(ax)
    ax.plot(explanation.nearest[channel], color="0.6", lw=3, label="Nearest healthy throw")
    ax.plot(explanation.curve[channel], color="C0", label="This throw")
    for number, (start, stop) in enumerate(explanation.spans(channel)):
        label = None if number else "Deviation"
        ax.axvspan(start - 0.5, stop - 0.5, color="C3", alpha=0.25, lw=0, label=label)
    ax.set(xlabel="Sample", ylabel=f"Current, channel {channel}")
    ax.legend(fontsize="small")
    return ax
