"""Importing Keras on a backend that exists."""

import importlib
import json
import os
import sys
import threading
from contextlib import nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from skpointmachine._environment import borrowed_random_state, temporary_variable

BUILD_LOCK = threading.RLock()  # Keras keeps process-wide state while it imports and builds


def import_keras() -> Any:
    """Import Keras on the backend that the user chose, or else on JAX."""
    with BUILD_LOCK:
        if "keras" not in sys.modules:
            is_chosen = os.environ.get("KERAS_BACKEND") or _has_configured_backend()
            backend = nullcontext() if is_chosen else temporary_variable("KERAS_BACKEND", "jax")
            with backend, borrowed_random_state():  # importing draws from the global generators
                importlib.import_module("keras")
        return importlib.import_module("keras")


def _has_configured_backend() -> bool:
    # Keras writes "tensorflow" into this file unasked, so only an installed backend is a choice.
    path = Path(os.environ.get("KERAS_HOME", "~/.keras"), "keras.json").expanduser()
    try:
        return find_spec(json.loads(path.read_text())["backend"]) is not None
    except (OSError, ValueError, KeyError):
        return False
