"""`skpointmachine monitor`."""

from argparse import Namespace
from itertools import chain, islice
from typing import Any

import pandas as pd

from skpointmachine.cli import inputs
from skpointmachine.cli.fleet_exports import LeftOut, conformed, read_batches
from skpointmachine.cli.maintenance import maintenance_entries, record_maintenance
from skpointmachine.cli.outputs import (
    SOME_LEFT_OUT,
    check_outputs,
    tell_written,
    write_csv,
    write_text,
)
from skpointmachine.io.names import listing
from skpointmachine.monitoring.monitor import FleetMonitor
from skpointmachine.monitoring.store import open_fleet, read_metadata
from skpointmachine.monitoring.worklist import LISTED, STATUSES

MAX_PRINTED = 40


def run(args: Namespace) -> int:
    """Update the fleet file in one transaction, then give its worklist."""
    sources = [*args.inputs, *filter(None, [args.maintenance])]
    check_outputs([args.output, args.report], [*sources, args.fleet])
    options, left_out = _reading_options(args), LeftOut()
    entries = maintenance_entries(args, options)
    batches = read_batches(args.inputs, options, args.machine, left_out)
    first = list(islice(batches, 1))  # so that a bad export neither begins nor holds up the file
    if not args.fleet.exists() and not first:
        raise ValueError(f"{args.fleet} does not exist, and there is no signal to begin it with.")

    with open_fleet(args.fleet) as (monitor, metadata):
        metadata["options"] = options
        _apply_settings(monitor, args)
        n_before = getattr(monitor, "n_signals_", 0)
        unmatched = record_maintenance(monitor, entries, first)
        for batch in chain(first, batches):
            signals, table = conformed(batch, monitor, args.force), batch.table
            keys = {f"{name}s": table[name] for name in table}
            monitor.partial_fit(signals, **keys)
        worklist = monitor.worklist(args.now)
        page = args.report and _report(monitor, args)

    print(
        f"{args.fleet} holds {monitor.n_signals_:,} signals, {monitor.n_signals_ - n_before:,} of "
        f"them new. {monitor.n_missing_temperatures_:,} have no temperature, and "
        f"{monitor.n_unreadable_:,} more were unreadable."
    )
    _print(worklist)
    if args.output:
        write_csv(worklist.round({"deviation": 2}), args.output)
    if page:
        write_text(page, args.report)
    tell_written(args.output, args.report)
    if strangers := sorted(unmatched - set(worklist["machine"].astype(str))):
        inputs.tell(f"Maintenance is kept for machines with no signals yet: {listing(strangers)}.")
    if left_out.count:
        inputs.tell(f"{left_out.count} signal(s) were left out. The first is {left_out.first}")
    return SOME_LEFT_OUT if left_out.count else 0


def _reading_options(args: Namespace) -> dict[str, Any]:
    """Return the flags given, over those that the file remembers."""
    remembered = {}
    if args.fleet.exists() and not args.forget_options:
        remembered = read_metadata(args.fleet).get("options", {})
    return remembered | inputs.reading_options(args)


def _apply_settings(monitor: FleetMonitor, args: Namespace) -> None:
    given = {name: getattr(args, name) for name in ("signal", "sensitivity", "unit")}
    monitor.set_params(**{name: value for name, value in given.items() if value is not None})
    limits = {**(monitor.limits or {}), **dict(args.limit)}
    monitor.limits = {name: ends for name, ends in limits.items() if ends != [None, None]}
    if args.sampling_rate and not args.inputs:  # a correction; an export's rate must agree
        monitor.sampling_rate = args.sampling_rate
    monitor.n_jobs = args.jobs


def _report(monitor: FleetMonitor, args: Namespace) -> str:
    from skpointmachine.report.fleet import fleet_report

    return fleet_report(monitor, now=args.now, facts={"Fleet file": args.fleet.name})


def _print(worklist: pd.DataFrame) -> None:
    counts = worklist["status"].value_counts()
    tally = ", ".join(
        f"{counts[status]:,} {status}" for status in STATUSES[::-1] if status in counts
    )
    print(f"{len(worklist):,} machine(s): {tally}")
    shown = worklist[worklist["status"].isin([*LISTED, "learning"])]
    names = shown["machine"].astype(str)[:MAX_PRINTED]
    for name, status, reason in zip(names, shown["status"], shown["reason"], strict=False):
        print(f"  {status:<8}  {name:<{names.str.len().max()}}  {reason}")
    if len(shown) > MAX_PRINTED:
        print(f"  and {len(shown) - MAX_PRINTED:,} more; -o writes them all")
