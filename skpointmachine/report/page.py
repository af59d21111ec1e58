"""What the report shows. Every list is capped, so the page opens quickly at any size."""

from collections.abc import Callable, Sequence
from typing import Any

import jinja2
import numpy as np
import pandas as pd

from skpointmachine.current.explainer import Explanation
from skpointmachine.report import charts
from skpointmachine.vibration.decomposition import vmd

MAX_THROWS = 60
MAX_MACHINES = 40
MAX_RECORDINGS = 1000
MAX_WITH_MODES = 200
MAX_PROBLEMS = 100


def current_report(
    results: pd.DataFrame,
    explain: Callable[[np.ndarray], list[Explanation]],
    channels: Sequence[str] | None,
    facts: dict[str, str],
) -> str:
    """Render scored throws; ``explain(rows)`` explains some rows of `results`."""
    scored = results[results["problem"] == ""]
    is_flagged = scored["verdict"] == "faulty"
    worst = scored.loc[scored.assign(passed=~is_flagged).sort_values(["passed", "score"]).index]
    worst = worst.head(min(MAX_THROWS, max(is_flagged.sum(), 6)))
    explanations = explain(worst.index.to_numpy()) if len(worst) else []
    throws = [
        {
            **row,
            "chart": charts.throw_chart(explanation),
            "channel": _channel_name(explanation, channels),
            "sample": explanation.sample if explanation.marked.any() else None,
            "nearest_id": explanation.nearest_id,
        }
        for row, explanation in zip(_records(worst), explanations, strict=True)
    ]
    timelines, n_machines = _timelines(scored[scored["time"].notna()])
    content = {"throws": throws, "timelines": timelines, "n_machines": n_machines}
    return _render("current.html", results, facts=facts, max_machines=MAX_MACHINES, **content)


def vibration_report(
    results: pd.DataFrame,
    signals: Sequence[np.ndarray],
    sampling_rate: float | None,
    facts: dict[str, str],
) -> str:
    """Render classified recordings, the unknown and the least sure first."""
    scored = results[results["problem"] == ""]
    order = (
        scored.assign(known=scored["verdict"] != "unknown").sort_values(["known", "score"]).index
    )
    recordings = _records(scored.loc[order[:MAX_RECORDINGS]])
    for recording, row in zip(recordings[:MAX_WITH_MODES], order, strict=False):
        channels = np.atleast_2d(signals[row])
        strongest = int(channels.std(axis=1).argmax())
        result = vmd(channels[strongest], n_keep=12)
        unit = " Hz" if sampling_rate else ""
        centres = [
            f"{centre * (sampling_rate or 1):.4g}{unit}" for centre in result.centres.round(4)
        ]
        recording["modes"] = list(zip(centres, charts.mode_outlines(result.modes), strict=True))
        recording["channel"] = strongest + 1 if len(channels) > 1 else None
    return _render(
        "vibration.html", results, facts=facts, recordings=recordings, in_hertz=bool(sampling_rate)
    )


def _timelines(timed: pd.DataFrame) -> tuple[list[dict[str, Any]], int]:
    """Chart all throws, then the worst machines that have a history; count those that have."""
    if timed.empty:
        return [], 0
    machines = timed.groupby("machine")
    lowest = machines["score"].min()[machines["time"].nunique() > 1].sort_values()
    parts = [(name, machines.get_group(name)) for name in lowest.index[:MAX_MACHINES]]
    if len(parts) != 1 or len(parts[0][1]) < len(timed):
        parts.insert(0, ("All throws", timed))
    timelines = [
        {
            "name": name,
            "chart": charts.timeline_chart(throws),
            "n_throws": len(throws),
            "n_flagged": (throws["verdict"] == "faulty").sum(),
        }
        for name, throws in parts
    ]
    return timelines, len(lowest)


def _channel_name(explanation: Explanation, channels: Sequence[str] | None) -> str | None:
    if len(explanation.curve) == 1:
        return None
    return channels[explanation.channel] if channels else str(explanation.channel + 1)


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    return table.astype(object).where(table.notna(), None).to_dict("records")


def _render(template: str, results: pd.DataFrame, **content: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["count_of"] = "{:,}".format
    problems = results[results["problem"] != ""]
    return environment.get_template(template).render(
        n_signals=len(results),
        n_problems=len(problems),
        problems=_records(problems.head(MAX_PROBLEMS)),
        verdicts=results["verdict"].drop(problems.index).value_counts().to_dict(),
        width=charts.WIDTH,
        height=charts.HEIGHT,
        mode_height=charts.MODE_HEIGHT,
        **content,
    )
