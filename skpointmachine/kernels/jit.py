"""How every loop is compiled: serially, without the GIL, on first use."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba


def _compile(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    # Serial, because Numba's thread pool kills forked children; joblib works across signals.
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # a read-only install has nowhere to keep a cache
        compiled.enable_caching()
    return compiled


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a loop whose sums may be reordered, so that they vectorise."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz"})


def exact_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a loop whose arithmetic runs as written, for results that must repeat bit for bit."""
    return _compile(function)
