"""`skpointmachine score`."""

import shlex
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from skpointmachine.cli import inputs
from skpointmachine.cli.outputs import (
    SOME_LEFT_OUT,
    check_outputs,
    tell_written,
    write_csv,
    write_text,
)
from skpointmachine.io import SignalSet
from skpointmachine.mismatch import BatchMismatchWarning
from skpointmachine.scoring.exports import read_for
from skpointmachine.scoring.model import DescribedModel, describe
from skpointmachine.scoring.results import score_parts


def run(args: Namespace) -> int:
    """Write a row per signal, in input order, and the report if one is asked for."""
    check_outputs(
        [args.output, args.report], filter(None, [args.input, args.model, args.classifier])
    )
    model = describe(args.model)
    if args.forget_options:
        model = replace(model, options={})
    classifier = describe(args.classifier) if args.classifier else None
    report = None
    if args.report:
        from skpointmachine.report.page import Report  # `score` imports only what it uses

        report = Report(model)

    def on_mismatch(found: BatchMismatchWarning, owner: DescribedModel, part: SignalSet) -> None:
        if args.ignore_mismatch:
            return inputs.tell(f"{found.finding} They are scored as they are.")
        advice = (
            _remedy(found, part, args)
            if owner is model
            else (
                "That is about the classifier: fit it on signals that are read like the detector's."
            )
        )
        raise ValueError(
            f"{found.finding} {advice} To score them as they are, add --ignore-mismatch."
        )

    tables = []
    for part, table in score_parts(model, classifier, _parts(args, model), on_mismatch):
        tables.append(table)
        if report:
            report.add(part, table)
    results = pd.concat(tables)
    tables.clear()
    write_csv(results, args.output)
    if report:
        files = {"Input": args.input, "Model": args.model, "Classifier": args.classifier}
        facts = {name: path.name for name, path in files.items() if path}
        write_text(report.render(results, facts), args.report)
    return _summarise(results, args)


def _parts(args: Namespace, model: DescribedModel) -> Iterator[SignalSet]:
    given = inputs.reading_options(args)
    try:
        yield from inputs.announced(read_for(model, args.input, given, args.resample))
    except ValueError as error:
        if model.options and _is_readable(
            read_for(replace(model, options={}), args.input, given, args.resample)
        ):
            hint = "The model's reading options do not fit this input; --forget-options reads it."
            raise ValueError(f"{error} {hint}") from error
        raise


def _is_readable(parts: Iterator[SignalSet]) -> bool:
    try:
        return sum((part.table["problem"] == "").sum() for part in parts) > 0
    except ValueError:
        return False


def _remedy(found: BatchMismatchWarning, part: SignalSet, args: Namespace) -> str:
    if found.cause == "unit":
        scale = (part.options.scale or 1) / found.factor
        digits = np.format_float_positional(scale, 6, fractional=False, trim="-")
        return f"Score with --scale {digits}."
    if found.cause == "sampling rate":
        factor = (args.resample or 1) / found.factor
        return f"Score with --resample {factor:.4g}, or fit a model at this rate."
    if not part.channels:
        positions = ", ".join(str(channel + 1) for channel in found.order)
        return f"Save the channels in the order {positions}."
    names = (part.channels[channel].partition("\n")[0] for channel in found.order)
    return f"Score with --channels {shlex.quote(','.join(names))}."


def _summarise(results: pd.DataFrame, args: Namespace) -> int:
    print(f"{len(results)} signals: {_counts(results['verdict'])}")
    if args.classifier and results["diagnosis"].notna().any():
        print(f"Likely faults: {_counts(results['diagnosis'])}")
    tell_written(args.output, args.report)
    failed = results.loc[results["problem"] != "", ["place", "problem"]]
    if len(failed):
        place, problem = failed.iloc[0]
        inputs.tell(f"{len(failed)} signal(s) could not be scored. The first is {place}: {problem}")
    return SOME_LEFT_OUT if len(failed) else 0


def _counts(names: pd.Series) -> str:
    return ", ".join(f"{count} {name}" for name, count in names.value_counts().items())
