"""Clocks, memory gauges and table output."""

import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import psutil


def seconds(work: Callable[[], Any], repeats: int = 5, *, warm_up: bool = True) -> float:
    """Return the best of several runs."""
    if warm_up:
        work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def once(work: Callable[[], Any]) -> float:
    """Return the time of one run, for work that is too slow to repeat."""
    return seconds(work, 1, warm_up=False)


def time_and_peak(work: Callable[[], Any]) -> tuple[float, float]:
    """Return the seconds of one run, and the most megabytes resident during it."""
    process, done = psutil.Process(), threading.Event()
    readings = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.005):
            readings.append(process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        return once(work), max(readings) / 1e6
    finally:
        done.set()
        watcher.join()


def resident() -> float:
    """Return the megabytes resident now."""
    return psutil.Process().memory_info().rss / 1e6


def duration(value: float) -> str:
    """Spell seconds in a handy unit."""
    return f"{value * 1e3:.3g} ms" if value < 0.9995 else f"{value:,.{1 if value < 100 else 0}f} s"


def header(*titles: str) -> None:
    """Start a Markdown table."""
    print()
    row(*titles)
    print("|" + "---|" * len(titles))


def row(*cells: Any) -> None:
    """Print a row of a Markdown table; floats get three decimals."""
    texts = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("| " + " | ".join(texts) + " |", flush=True)


def versus(work: str, ours: float, peer: str, theirs: float) -> None:
    """Print a row of a side-by-side table."""
    ratio = theirs / ours
    row(work, duration(ours), peer, duration(theirs), f"{ratio:,.{1 if ratio < 20 else 0}f}x")


def chosen(parts: Sequence[Callable[..., None]]) -> Any:
    """Return the parts named on the command line, or all."""
    known: Mapping[str, Callable[..., None]] = {part.__name__: part for part in parts}
    return [known[name] for name in sys.argv[1:] or known]
