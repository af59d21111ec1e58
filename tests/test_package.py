"""The shape of the package itself."""

import ast
from pathlib import Path

import skpointmachine as spm

PACKAGE = Path(spm.__file__).parent
LAYERS = [
    {
        "_environment",
        "errors",
        "kernels",
        "methods",
        "mismatch",
        "named_views",
        "parameters",
        "folds",
        "progress",
    }
    | {"base", "containers", "frame_output", "labels", "parallel", "records", "signals", "steps"},
    {"_networks", "_reference", "datasets", "io", "testing"},
    {"current", "vibration", "detection", "classification"},
    {"baselines", "compose", "model_selection", "monitoring"},
    {"experiments", "factories", "persistence", "plotting", "report", "scoring"},
    {"cli", "__main__"},
]
LAYER_OF = {name: number for number, names in enumerate(LAYERS) for name in names}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level == 0:
            yield node.module
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_imports_run_one_way():
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for top, *rest in (module.split(".") for module in imports(path)):
            if top == "skpointmachine" and rest:
                assert LAYER_OF[rest[0]] <= LAYER_OF[part], f"{path} imports {rest[0]}"
            assert top not in ("keras", "jax") or part == "_networks"
            assert top != "sklearn" or part != "kernels"
            assert top != "sklearn" or not any(name.startswith("_") for name in rest)


def test_signals_and_tasks_know_nothing_of_each_other():
    apart = {"current", "vibration", "detection", "classification"}
    for part in apart:
        for path in (PACKAGE / part).rglob("*.py"):
            used = {name.split(".")[1] for name in imports(path) if "skpointmachine." in name}
            assert used & apart <= {part}, path


def test_importing_everything_loads_nothing_heavy_and_compiles_nothing(python):
    printed = python("""
        import gc, sys
        from skpointmachine import *
        from numba.core.dispatcher import Dispatcher
        ours = [f for f in gc.get_objects() if isinstance(f, Dispatcher)]
        print(len(ours) > 10, any(f.signatures for f in ours))
        print({"keras", "jax", "matplotlib"} & set(sys.modules))
    """)
    assert printed.split() == ["True", "False", "set()"]


def test_composing_and_checking_signals_needs_no_metrics_or_searches(python):
    printed = python("""
        import sys
        from skpointmachine import PerGroup, PerSignal, Records
        print({"sklearn.metrics", "sklearn.model_selection", "tqdm"} & set(sys.modules))
    """)
    assert printed == "set()"


def test_importing_a_module_directly_draws_no_random_number(python):
    python("""
        import random
        before = random.getstate()
        from skpointmachine.model_selection import detection_auc
        assert random.getstate() == before
    """)


def test_fitting_leaves_global_state_alone(python):
    python("""
        import logging, os, random
        import numpy as np
        def state():
            root = logging.getLogger()
            _, words, *position = np.random.get_state()
            return [hash(words.tobytes()), position, hash(random.getstate()), root.level,
                root.handlers[:], os.getcwd(), os.listdir(), os.environ.get("KERAS_BACKEND")]
        np.random.seed(0)
        before = state()
        import skpointmachine as spm
        X, y = spm.datasets.make_vibration_signals(2, n_samples=128)
        for method in ("weighted-ii", "gru-40"):
            spm.make_current_detector(method).set_params(encode__max_epochs=1).fit(X)
        spm.make_current_detector("features").fit(X)
        spm.make_vibration_classifier("emd-mpe-relieff").fit(X, y)
        spm.PSOTunedSVC(2, max_iter=2, engine="pyswarms").fit(X, y)
        assert state() == before, (state(), before)
    """)
