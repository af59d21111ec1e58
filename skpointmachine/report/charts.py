"""Geometry for the report's inline SVG. A page of these opens far faster than one of figures."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from skpointmachine.current.explainer import Explanation

WIDTH, HEIGHT = 480, 120
MAX_COLUMNS = 240  # a longer series keeps each column's extremes
MODE_COLUMNS, MODE_HEIGHT = 80, 20


class Axis(NamedTuple):
    """A linear map from data to pixels."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, values: Any) -> np.ndarray:
        share = (np.asarray(values) - self.low) / ((self.high - self.low) or 1)
        return np.round(self.start + share * (self.end - self.start), 1)


def throw_chart(explanation: Explanation) -> dict[str, Any]:
    """Lay out the channel that deviates most, over the nearest healthy curve."""
    channel = explanation.channel
    curve, nearest = explanation.curve[channel], explanation.nearest[channel]
    both, length = np.concatenate([curve, nearest]), explanation.deviation.shape[1]
    x, y = Axis(-0.5, length - 0.5, 0, WIDTH), Axis(both.min(), both.max(), HEIGHT, 0)
    spans = x(explanation.spans(channel)[:MAX_COLUMNS] - 0.5)
    return {
        "curve": _line(curve, x, y),
        "nearest": _line(nearest, x, y),
        "spans": [(left, round(max(right - left, 2), 1)) for left, right in spans],
        "labels": (f"{y.high:z.4g}", f"{y.low:z.4g}", "0", f"sample {length - 1}"),
    }


def timeline_chart(throws: pd.DataFrame) -> dict[str, Any]:
    """Lay out scores over time, keeping the worst throw of each column."""
    first, last = throws["time"].min(), throws["time"].max()
    seconds, span = (throws["time"] - first).dt.total_seconds(), (last - first).total_seconds()
    seconds, scores = seconds.to_numpy(), throws["score"].to_numpy()
    columns = Axis(0, span, 0, MAX_COLUMNS)(seconds).astype(int)
    by_score = np.argsort(scores, kind="stable")
    shown = by_score[np.unique(columns[by_score], return_index=True)[1]]
    x = Axis(0, span, 4, WIDTH - 4)
    y = Axis(scores.min(), scores[shown].max(), HEIGHT - 4, 4)
    xs, ys = x(seconds[shown]), y(scores[shown])
    flagged = throws["verdict"].to_numpy()[shown] == "faulty"
    return {
        "line": _points(xs, ys),
        "healthy": _dots(xs[~flagged], ys[~flagged]),
        "flagged": _dots(xs[flagged], ys[flagged]),
        "labels": (
            f"{y.high:.1f}",
            f"{y.low:.1f}",
            f"{first:%Y-%m-%d %H:%M}",
            f"{last:%Y-%m-%d %H:%M}",
        ),
    }


def mode_outlines(modes: np.ndarray) -> list[str]:
    """Return each mode's envelope as a polygon, stacked, on the scale of its own peak."""
    starts = np.unique(np.linspace(0, modes.shape[1], MODE_COLUMNS, endpoint=False).astype(int))
    envelopes = np.maximum.reduceat(np.abs(modes), starts, axis=1)
    xs = np.linspace(0, WIDTH, len(starts)).round()
    outlines = []
    for number, envelope in enumerate(envelopes):
        half = np.round(envelope / (envelope.max() or 1) * (MODE_HEIGHT / 2 - 1))
        middle = (number + 0.5) * MODE_HEIGHT
        outlines.append(_points(np.r_[xs, xs[::-1]], middle + np.r_[-half, half[::-1]]))
    return outlines


def _line(samples: np.ndarray, x: Axis, y: Axis) -> str:
    times = np.arange(len(samples))
    if len(samples) > 2 * MAX_COLUMNS:
        starts = np.linspace(0, len(samples), MAX_COLUMNS, endpoint=False).astype(int)
        extremes = np.minimum.reduceat(samples, starts), np.maximum.reduceat(samples, starts)
        times, samples = starts.repeat(2), np.column_stack(extremes).ravel()
    return _points(x(times), y(samples))


def _points(xs: np.ndarray, ys: np.ndarray) -> str:
    return " ".join(f"{x:g},{y:g}" for x, y in zip(xs.tolist(), ys.tolist(), strict=True))


def _dots(xs: np.ndarray, ys: np.ndarray) -> str:
    return "".join(f"M{x:g} {y:g}h0" for x, y in zip(xs, ys, strict=True))
