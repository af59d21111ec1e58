"""Importing Keras on a backend that exists."""

import importlib
import json
import os
import sys
import threading
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from skpointmachine._environment import temporary_variable

BUILD_LOCK = threading.RLock()  # Keras keeps process-wide state while it imports and builds


def import_keras() -> Any:
    """Import Keras on the backend that the user chose, or else on JAX."""
    with BUILD_LOCK:
        if "keras" in sys.modules or os.environ.get("KERAS_BACKEND") or _has_configured_backend():
            return importlib.import_module("keras")
        with temporary_variable("KERAS_BACKEND", "jax"):
            return importlib.import_module("keras")


def _has_configured_backend() -> bool:
    # Keras writes "tensorflow" into this file unasked, so only an installed backend is a choice.
    path = Path(os.environ.get("KERAS_HOME", "~/.keras"), "keras.json").expanduser()
    try:
        return find_spec(json.loads(path.read_text())["backend"]) is not None
    except (OSError, ValueError, KeyError):
        return False
