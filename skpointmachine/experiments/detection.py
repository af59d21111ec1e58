"""A comparison of detectors, for any kind of signal."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn import clone, config_context
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import ParameterGrid

from skpointmachine.compose.subsets import for_last_step
from skpointmachine.experiments.candidates import (
    Methods,
    build_methods,
    check_rows,
    draw_seeds,
    seeded,
)
from skpointmachine.experiments.detector_runs import score_models
from skpointmachine.folds import Split
from skpointmachine.model_selection import DetectionKFold, healthy_mask
from skpointmachine.parameters import Seed
from skpointmachine.steps import last_step

Sweeps = Mapping[str, Mapping[str, Sequence[Any]]] | None
OWN_K = "default"  # stands in the tables for the k that a method has of itself


class DetectorComparison(NamedTuple):
    """The result of `compare_detectors` and `compare_current`."""

    auc: pd.DataFrame
    """Mean AUC, with a row per method and a column per k."""
    spread: pd.DataFrame
    """Its standard deviation over the seeds."""
    sweeps: dict[str, pd.DataFrame]
    """For each sweep, a row per setting and k, with the columns ``auc`` and ``spread``."""
    scores: pd.DataFrame
    """Each tested signal's score, with a column per method and the index ``(k, run, row)``."""


def compare_detectors(
    X: Any,
    y: Any,
    *,
    signal: str,
    methods: Methods = None,
    healthy: Any = "healthy",
    groups: Any = None,
    n_neighbors: Sequence[int | None] = (None,),
    sweeps: Sweeps = None,
    swept: Any = "recommended",
    cv: Any = None,
    n_seeds: int = 3,
    random_state: Seed = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> DetectorComparison:
    """Compare detectors by AUC, and sweep the parameters of one.

    Parameters
    ----------
    X : signals
        Of shape ``(n, T)`` or ``(n, channels, T)``, or a list of signals of any lengths.
    y : array-like of shape (n,)
        Labels, which only split and score; no detector sees them.
    signal : {"current", "vibration"}
        The kind of signal, which tells whose methods the names mean.
    methods : list of str or dict, default=all
        Names of methods, or a dict from a name of your choice to a method's name or an estimator,
        which may end in a detector of scikit-learn or pyod. Each run's seed goes to every
        ``random_state`` that is None.
    healthy : label or list of labels, default="healthy"
        Every other label is a fault.
    groups : array-like of shape (n,), optional
        The recording or machine of each signal, which the folds keep whole.
    n_neighbors : list of int or None, default=(None,)
        The values of k for each last step that has ``n_neighbors``. None leaves a method its own,
        and is called "default" in the tables.
    sweeps : dict of grids, optional
        Each is run at all `n_neighbors`, unless it has values of k itself.
    swept : str or estimator, default="recommended"
        The method whose parameters the sweeps name.
    cv : int, splitter or list of splits, default=3
        A number means a `DetectionKFold` that fits on the healthy signals only.
    n_seeds : int, default=3
        Runs from which the spread is taken. A method with no randomness is fitted for one.
    random_state : int, default=0
        Seed of the methods.
    n_jobs : int, optional
        Fits made at once.
    progress : bool, optional
        Show a progress bar; by default in a terminal or a notebook.

    Returns
    -------
    DetectorComparison
        The tables ``auc``, ``spread``, ``sweeps`` and ``scores``.

    Examples
    --------
    >>> from skpointmachine.datasets import make_current_curves
    >>> X, y = make_current_curves(90, 10, random_state=0)
    >>> result = compare_detectors(X, y, signal="current", methods=["features"])
    >>> result.auc.shape, result.scores.loc["default", 0].shape
    ((1, 1), (100, 1))
    """
    models, seeds = build_methods(methods, signal, "detector"), draw_seeds(random_state, n_seeds)
    X, is_healthy = check_rows(X, y=y, groups=groups), healthy_mask(y, healthy)
    splits = make_splits(cv, X, y, groups, healthy, healthy_only=True)
    ks = list(dict.fromkeys(n_neighbors))
    if not ks:
        raise ValueError("n_neighbors is empty; pass at least one k, or [None].")
    settings = [(model, _k_setting(model, k)) for model in models.values() for k in ks]
    [swept] = build_methods({"swept": swept}, signal, "detector").values()
    grids = {name: _with_k(swept, grid, ks) for name, grid in (sweeps or {}).items()}
    settings += [(swept, setting) for grid in grids.values() for setting in grid]

    runs = (_configured(model, setting, seed) for model, setting in settings for seed in seeds)
    with config_context(enable_metadata_routing=False):
        scores = score_models(runs, X, splits, n_jobs, progress)
    aucs = np.array([_mean_auc(run, is_healthy, splits) for run in scores]).reshape(-1, n_seeds)
    # The spread is taken about the first run, so that equal runs give exactly 0.
    summary = pd.DataFrame({"auc": aucs.mean(axis=1), "spread": (aucs - aucs[:, :1]).std(axis=1)})

    names = pd.Index(list(models), name="method")
    columns = pd.Index([OWN_K if k is None else k for k in ks], name="k")
    n_cells = len(names) * len(columns)
    auc, spread = (
        pd.DataFrame(values.to_numpy()[:n_cells].reshape(len(names), -1), names, columns)
        for _, values in summary.items()
    )
    tables, first = {}, n_cells
    for name, grid in grids.items():
        figures = summary[first : first + len(grid)].reset_index(drop=True)
        tables[name] = pd.concat([_settings_table(swept, grid), figures], axis=1)
        first += len(grid)
    per_signal = _score_table(scores[: n_cells * n_seeds], names, columns, splits)
    return DetectorComparison(auc, spread, tables, per_signal)


def make_splits(
    cv: Any, X: Any, y: Any, groups: Any, healthy: Any, *, healthy_only: bool
) -> list[Split]:
    """Return the splits of `cv`, each of which must test both healthy and faulty signals."""
    if cv is None or isinstance(cv, int | np.integer):
        cv = DetectionKFold(
            3 if cv is None else int(cv), healthy=healthy, healthy_only=healthy_only
        )
    splits = list(cv.split(X, y, groups) if hasattr(cv, "split") else cv)
    is_healthy = healthy_mask(y, healthy)
    if not splits or any(len(np.unique(is_healthy[test])) < 2 for _, test in splits):
        raise ValueError("Each test fold needs healthy and faulty signals; use DetectionKFold.")
    return splits


def _k_key(model: Any) -> str | None:
    """Return the parameter that is the k of a model's detector, which may be a wrapped one."""
    [prefix] = for_last_step(model, {"": None})
    own = last_step(model).get_params()
    return next((prefix + k for k in ("n_neighbors", "estimator__n_neighbors") if k in own), None)


def _k_setting(model: Any, k: int | None) -> dict[str, int]:
    key = _k_key(model)
    return {} if key is None or k is None else {key: k}


def _with_k(model: Any, grid: Any, ks: list[int | None]) -> list[dict[str, Any]]:
    key = _k_key(model)
    return [
        setting | _k_setting(model, k)
        for setting in ParameterGrid(grid)
        for k in ([None] if key is None or key in setting else ks)
    ]


def _configured(model: Any, setting: dict[str, Any], seed: int) -> Any:
    return seeded(clone(model).set_params(**setting), seed)


def _mean_auc(scores: list[np.ndarray], is_healthy: np.ndarray, splits: list[Split]) -> float:
    folds = zip(splits, scores, strict=True)
    return float(np.mean([roc_auc_score(is_healthy[test], fold) for (_, test), fold in folds]))


def _settings_table(model: Any, grid: list[dict[str, Any]]) -> pd.DataFrame:
    """Return a column per swept parameter, under its short name where that is unambiguous."""
    k_key = _k_key(model)
    keys = list(dict.fromkeys(key for setting in grid for key in setting if key != k_key))
    short = [key.rpartition("__")[2] for key in keys]
    names = short if len(set(short)) == len(keys) else keys
    table = {name: [s.get(key) for s in grid] for name, key in zip(names, keys, strict=True)}
    return pd.DataFrame(table | {"k": [setting.get(k_key or "") or OWN_K for setting in grid]})


def _score_table(
    scores: list[list[np.ndarray]], methods: pd.Index, ks: pd.Index, splits: list[Split]
) -> pd.DataFrame:
    rows = np.concatenate([test for _, test in splits])
    order = np.argsort(rows, kind="stable")
    values = np.array([np.concatenate(run)[order] for run in scores]).reshape(len(methods), -1)
    n_runs = len(scores) // (len(methods) * len(ks))
    # Coded by position, since "default" and numbers cannot be sorted together.
    positions = pd.MultiIndex.from_product([range(len(ks)), range(n_runs), rows[order]])
    index = positions.set_levels(ks, level=0).set_names(["k", "run", "row"])
    return pd.DataFrame(values.T, index, methods)
