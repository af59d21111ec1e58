"""Read the files that monitoring systems and data loggers export."""

from skpointmachine.io.options import ReadOptions
from skpointmachine.io.read import read_signals
from skpointmachine.io.signal_set import SignalSet

__all__ = ["ReadOptions", "SignalSet", "read_signals"]
