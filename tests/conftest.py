import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from skpointmachine.datasets import make_current_curves, make_vibration_signals


@pytest.fixture(scope="session")
def curves():
    return make_current_curves(180, 20, random_state=0)


@pytest.fixture(scope="session")
def recordings():
    return make_vibration_signals(8, n_samples=1024, random_state=0)


@pytest.fixture
def python():
    """Run code in a new interpreter, and return what it printed."""

    def run(code, **variables):
        inherited = {k: v for k, v in os.environ.items() if k != "KERAS_BACKEND"}
        environment = {**inherited, "PYTHONPATH": str(Path(__file__).parents[1]), **variables}
        command = [sys.executable, "-c", textwrap.dedent(code)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run
