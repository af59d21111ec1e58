"""Environment variables that a library reads while it is imported."""

import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def temporary_variable(name: str, value: str) -> Iterator[None]:
    """Set an environment variable, then put back what was there."""
    previous = os.environ.get(name)
    os.environ[name] = value
    try:
        yield
    finally:
        if previous is None:
            del os.environ[name]
        else:
            os.environ[name] = previous
