"""A folder with a file per recording, labelled by the subfolder that holds it."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import pandas as pd

from skpointmachine.io.limits import TooLargeError, check_size
from skpointmachine.io.names import bare, listing
from skpointmachine.io.options import ReadOptions
from skpointmachine.io.samples import unreadable
from skpointmachine.io.signal_set import SignalSet
from skpointmachine.io.source import SUFFIXES, filter_signals, read_file


def read_folder(folder: Path, options: ReadOptions) -> SignalSet:
    """Read every file below a folder, in the order of their names."""
    paths, notes = _list_files(folder)
    check_size(folder, n_bytes=sum(path.stat().st_size for path in paths))
    layout = options.layout if options.layout in ("cell", "long", "rows") else "folder"
    per_file = replace(options, layout=layout, where=None)

    parts: dict[Path, SignalSet] = {}
    errors: dict[Path, Exception] = {}
    n_samples = 0
    for path in paths:
        try:
            parts[path] = read_file(path, per_file)
        except TooLargeError:
            raise
        except (ValueError, OSError) as error:
            errors[path] = error
        else:
            n_samples += sum(signal.size for signal in parts[path].signals)
            check_size(folder, n_samples=n_samples)
    if not parts:  # The same cause in every file is most likely a missing option.
        raise errors[paths[0]]

    problems = {path: str(error).removeprefix(f"{path}: ") for path, error in errors.items()}
    readable = {path: part for path, part in parts.items() if (part.table["problem"] == "").any()}
    formats = {path: _format_of(part) for path, part in (readable or parts).items()}
    usual = Counter(formats.values()).most_common(1)[0][0]
    model = next(parts[path] for path, found in formats.items() if found == usual)
    for path, found in formats.items():
        if found != usual:
            problems[path] = f"has {found}, but most files have {usual}"

    signals, tables = [], []
    for path in paths:
        if path in problems:
            details = pd.DataFrame({"place": [str(path)]})
            parts[path] = SignalSet.from_readings([unreadable(problems[path])], details, options)
        signals += parts[path].signals
        tables.append(_name_after_file(parts[path].table, path.relative_to(folder)))
        notes += parts[path].notes

    remembered = replace(model.options, layout=layout, where=options.where)
    table = pd.concat(tables, ignore_index=True)
    notes = list(dict.fromkeys(notes))
    result = SignalSet(signals, table, remembered, model.channels, model.sampling_rate, 0, notes)
    return filter_signals(result, options, str(folder))


def _list_files(folder: Path) -> tuple[list[Path], list[str]]:
    paths: list[Path] = []
    skipped: list[Path] = []
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if not path.is_file() or any(part.startswith((".", "~$", "__MACOSX")) for part in parts):
            continue
        is_data = path.suffix.lower() in SUFFIXES and bare(path.stem) not in ("readme", "license")
        (paths if is_data else skipped).append(path)
    if not paths:
        raise ValueError(f"{folder}: holds no file that ends in {', '.join(SUFFIXES)}.")
    names = listing((path.name for path in skipped), 5)
    return paths, [f"Skipped {len(skipped)} file(s) of other kinds: {names}."] if skipped else []


def _format_of(part: SignalSet) -> str:
    """Describe what all the files of a folder must have in common."""
    count = max(len(signal) if signal.ndim == 2 else 1 for signal in part.signals)
    names = f" ({listing(map(bare, part.channels))})" if part.channels else ""
    rate = f" at {part.sampling_rate:.10g} Hz" if part.sampling_rate else ""
    return f"{count} channel(s){names}{rate}"


def _name_after_file(table: pd.DataFrame, relative: Path) -> pd.DataFrame:
    name = relative.with_suffix("").as_posix()
    own = table["id"].tolist()
    ids = [f"{name}/{own[at] or at + 1}" for at in range(len(own))] if len(own) > 1 else [name]
    if relative.parent.name and table["label"].isna().all():
        return table.assign(id=ids, label=relative.parent.name)
    return table.assign(id=ids)
