"""Read the files that monitoring systems and data loggers export."""

from .options import ReadOptions
from .read import read_signals
from .signal_set import SignalSet

__all__ = ["ReadOptions", "SignalSet", "read_signals"]
