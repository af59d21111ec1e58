"""The arguments. This module imports only the standard library, so `--help` is instant."""

import argparse
from pathlib import Path
from typing import Any, NoReturn

from skpointmachine import __version__
from skpointmachine.methods import CURRENT_METHODS, VIBRATION_METHODS

METHODS = {"current": CURRENT_METHODS, "vibration": VIBRATION_METHODS}
_NAMES: dict[str, Any] = {
    "type": lambda text: text.split(","),
    "action": "extend",
    "metavar": "A,B",
}
READING_FLAGS: dict[str, dict[str, Any]] = {
    "layout": {"help": "cell, long, rows, folder or recording"},
    "channels": {"help": "the columns, variables or channel values to read", **_NAMES},
    "channel_column": {"help": "the column that says which channel a row holds"},
    "value_column": {"help": "the column with the samples, beside a channel column"},
    "id_column": {"help": "the columns that name a signal", **_NAMES},
    "label_column": {"help": "the column of the class; '' for none"},
    "machine_column": {"help": "the column of the machine"},
    "time_column": {"help": "the column of the time"},
    "count_column": {"help": "the column that states a curve's number of points"},
    "where": {
        "help": "read only rows with these values; repeatable; '' for all rows",
        "action": "append",
        "metavar": "COLUMN=A,B",
    },
    "scale": {"help": "multiply every sample by this", "type": float},
    "window": {"help": "cut recordings into windows of this many samples", "type": int},
    "hop": {"help": "samples from one window to the next", "type": int},
    "sampling_rate": {"help": "in hertz", "type": float},
    "encoding": {"help": "of a text file, such as gbk (default: UTF-8)"},
    "sheet": {"help": "the worksheet's name"},
    "separator": {"help": "the character between fields"},
    "header_row": {"help": "the row of column names, from 1; 0 for none", "type": int},
    "decimal": {"help": "the decimal mark, '.' or ','"},
    "dayfirst": {"help": "01/02/2024 is in February", "action": argparse.BooleanOptionalAction},
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message}; see --help\n")


def build_parser() -> argparse.ArgumentParser:
    """Return the parser of all four commands."""
    parser = _Parser(
        prog="skpointmachine",
        **_described(
            "Diagnose railway point machines from motor current or vibration.",
            "demo",
            "fit current export.xlsx -o throws.model",
            "score throws.model today.xlsx -o results.csv --report report.html",
        ),
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, title="commands")
    for add in (_add_fit, _add_score, _add_compare, _add_demo):
        add(commands)
    return parser


def _add_fit(commands: Any) -> None:
    fit = _command(
        commands,
        "fit",
        "Learn from an export, and save the model.",
        "fit current export.xlsx --channels A,B,C --scale 0.01 -o throws.model",
        "fit current labelled.csv --healthy ok --per machine -o throws.model",
        "fit vibration strokes/ --channels accel_x,accel_y -o strokes.model",
    )
    _add_training_input(fit)
    fit.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")
    fit.add_argument("--method", default="recommended", help=_methods_help("default: recommended"))
    fit.add_argument("--healthy", help="current: train only on these labels", **_NAMES)
    fit.add_argument("--per", metavar="COLUMN", help="one model per value of this column")
    fit.add_argument(
        "--false-alarm-rate",
        type=float,
        metavar="RATE",
        help="current: share of healthy throws that may be flagged (default: 0.01)",
    )
    fit.add_argument(
        "--unknown-rate",
        type=float,
        metavar="RATE",
        help='vibration: allow the answer "unknown", for this share of known recordings',
    )


def _add_score(commands: Any) -> None:
    score = _command(
        commands,
        "score",
        "Give each signal a verdict, reading as the model was taught to. Exits with 3 if some "
        "signals could not be scored.",
        "score throws.model today.xlsx -o results.csv --report report.html",
        "score throws.model other_layout.csv --forget-options -o results.csv",
    )
    score.add_argument("model", type=Path, metavar="MODEL")
    _add_input(score)
    score.add_argument("-o", "--output", type=Path, required=True, metavar="RESULTS.csv")
    score.add_argument("--report", type=Path, metavar="REPORT.html")
    score.add_argument(
        "--forget-options", action="store_true", help="ignore the model's reading options"
    )


def _add_compare(commands: Any) -> None:
    compare = _command(
        commands,
        "compare",
        "Run a paper's comparison of methods on labelled signals.",
        "compare current labelled.csv --healthy ok",
        "compare vibration strokes/ --per direction --methods vmd-mpe,recommended",
    )
    _add_training_input(compare)
    compare.add_argument("-o", "--output", type=Path, metavar="TABLE.csv")
    compare.add_argument("--methods", help=_methods_help("default: all"), **_NAMES)
    compare.add_argument(
        "--healthy", help="current: the healthy labels (default: healthy)", **_NAMES
    )
    compare.add_argument("--per", metavar="COLUMN", help="vibration: the column of the direction")
    compare.add_argument("--seeds", type=int, default=3, help="runs to average (default: 3)")


def _add_demo(commands: Any) -> None:
    demo = _command(
        commands,
        "demo",
        "Run both schemes on simulated data, and write sample files and reports.",
        "demo",
        "demo -o samples",
    )
    demo.add_argument(
        "-o", "--output", type=Path, default=Path("skpointmachine-demo"), metavar="FOLDER"
    )


def _add_training_input(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scheme", choices=list(METHODS))
    _add_input(parser)
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
    parser.add_argument("--jobs", type=int, help="workers; -1 for all cores")


def _add_input(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", type=Path, metavar="INPUT", help="a file, or a folder of files")
    group = parser.add_argument_group("reading (worked out where the file leaves no doubt)")
    for name, settings in READING_FLAGS.items():
        named: dict[str, Any] = {"metavar": "NAME"} if name.endswith("_column") else {}
        group.add_argument("--" + name.replace("_", "-"), **named | settings)


def _methods_help(default: str) -> str:
    listed = "; ".join(f"{scheme}: {', '.join(names)}" for scheme, names in METHODS.items())
    return f"{listed} ({default})"


def _command(commands: Any, name: str, summary: str, *examples: str) -> argparse.ArgumentParser:
    return commands.add_parser(name, help=summary.split(". ")[0], **_described(summary, *examples))


def _described(summary: str, *examples: str) -> dict[str, Any]:
    return {
        "description": summary.replace(". ", ".\n"),
        "epilog": "examples:\n" + "\n".join(f"  skpointmachine {line}" for line in examples),
        "formatter_class": argparse.RawDescriptionHelpFormatter,
    }
