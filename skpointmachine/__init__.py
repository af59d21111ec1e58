"""Scikit-learn estimators that diagnose railway point machines."""

import lazy_loader

__version__ = "0.1.0"

# The public names are listed in __init__.pyi, and each is imported when it is first used.
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from skpointmachine._environment import borrowed_random_state

    with borrowed_random_state():  # importing scikit-learn draws from the global generator
        globals()[name] = _load(name)
    return globals()[name]
