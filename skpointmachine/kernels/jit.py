"""How every loop is compiled: serially, without the GIL, on first use."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba

from skpointmachine.progress import announce_compiling


def _compile(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    # Serial, because Numba's thread pool kills forked children; joblib works across signals.
    options |= {"nogil": True, "error_model": "numpy"}
    try:
        compiled = numba.njit(cache=True, **options)(function)
        _forgive_failures(compiled._cache)
    except Exception:  # a read-only install, or a Numba whose private cache has changed
        return numba.njit(**options)(function)
    return compiled


def _forgive_failures(cache: Any) -> None:
    """Make a damaged entry of Numba's cache cost a recompile, and a full disk no error."""
    load, save = cache.load_overload, cache.save_overload

    def load_or_forget(*args: Any, **options: Any) -> Any:
        try:
            found = load(*args, **options)
        except Exception:  # a damaged pickle can raise anything
            found = None
            with suppress(Exception):
                cache.flush()
        if found is None:
            announce_compiling()
        return found

    def save_if_possible(*args: Any, **options: Any) -> None:
        with suppress(Exception):
            save(*args, **options)

    cache.load_overload, cache.save_overload = load_or_forget, save_if_possible


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a loop whose sums may be reordered, so that they vectorise."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz"})


def exact_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a loop whose arithmetic runs as written, for results that must repeat bit for bit."""
    return _compile(function)
