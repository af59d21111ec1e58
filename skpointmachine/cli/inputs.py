"""From the command line's reading flags to signals."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from skpointmachine.cli import with_flags
from skpointmachine.cli.arguments.reading import READING_FLAGS
from skpointmachine.io import SignalSet, Tally, iter_signals
from skpointmachine.io.signal_set import join_sets


def tell(message: str) -> None:
    """Say something beside the results."""
    print(with_flags(message), file=sys.stderr)


def reading_options(args: Namespace) -> dict[str, Any]:
    """Return the reading flags that were given, as options of `read_signals`."""
    given = {name: value for name in READING_FLAGS if (value := getattr(args, name)) is not None}
    if "where" in given:
        given["where"] = _conditions(given["where"])
    return given


def read_input(args: Namespace) -> SignalSet:
    """Read all of INPUT, part by part so that only its signals fill memory."""
    return join_sets(list(announced(iter_signals(args.input, **reading_options(args)))))


def announced(parts: Iterable[SignalSet]) -> Iterator[SignalSet]:
    """Pass the parts on with their notes, and then say what they held."""
    tally = Tally()
    for part in parts:
        tally.add(part)
        for note in part.notes:
            tell(note)
        yield part
    print(tally.summary, flush=True)


def _conditions(texts: Sequence[str]) -> dict[str, list[str]] | None:
    conditions: dict[str, list[str]] = {}
    for text in filter(None, texts):
        name, equals, values = text.partition("=")
        if not equals:
            raise ValueError(f"--where takes COLUMN=VALUE, not {text!r}.")
        conditions.setdefault(name, []).extend(values.split(","))
    return conditions or None
