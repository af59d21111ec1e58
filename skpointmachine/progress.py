"""Signs of life during work that can take long."""

import sys
from collections.abc import Iterable, Sized
from functools import cache
from typing import TypeVar

Item = TypeVar("Item")
DELAY = 3  # seconds: a quick run shows nothing


def with_progress(
    items: Iterable[Item], task: str, total: int | None = None, *, show: bool | None = None
) -> Iterable[Item]:
    """Return `items` behind a bar: by default, if a person watches."""
    is_one_step = isinstance(items, Sized) and len(items) < 2
    if not ((is_watched() and not is_one_step) if show is None else show):
        return items
    from tqdm import tqdm

    return tqdm(items, task, total, leave=False, delay=0 if show else DELAY)


@cache
def announce_compiling() -> None:
    """Say, once, why a first run is slow."""
    if is_watched():
        print("skpointmachine: compiling for this computer; later runs are faster", file=sys.stderr)


def is_watched() -> bool:
    """Tell whether this runs in a terminal or a notebook."""
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
