"""Tell the layouts of a table apart."""

from skpointmachine.io.names import listing, matches, numbered_runs, role_of
from skpointmachine.io.options import ReadOptions
from skpointmachine.io.table import Table

MAX_CHANNELS = 16  # More columns of numbers than this are samples and not channels.


def detect_layout(table: Table, options: ReadOptions) -> str:
    """Return the one layout that fits, or say which options decide."""
    edges = dict.fromkeys(table.names[:50] + table.names[-50:])
    if any(table.kind(name) == "curve" for name in edges):
        return "cell"
    if not any(table.kind(name) == "number" for name in edges):
        raise ValueError(
            f"{table.origin}: no column holds numbers. The columns are {listing(table.names)}; "
            "if that is wrong, see separator=, header_row= and encoding=."
        )
    layout = _with_header(table, options) if table.has_header else _without_header(table, options)
    if layout is None:
        raise ValueError(
            f"{table.origin}: the columns {listing(table.names)} fit several layouts. Pass "
            "id_column= for a row per sample of many signals, layout='recording' for one signal, "
            "or layout='rows' for a row per signal."
        )
    return layout


def _without_header(table: Table, options: ReadOptions) -> str | None:
    width = len(table.names)
    if width == 1:
        return "recording"
    if options.channels:
        return "long" if options.id_column else "recording"
    return "rows" if width > 2 * MAX_CHANNELS or width >= len(table.head) else None


def _with_header(table: Table, options: ReadOptions) -> str | None:
    longest = max(map(len, numbered_runs(table.names).values()), default=0)
    picked = {name for wanted in options.channels or () for name in matches(wanted, table.names)}
    if longest > MAX_CHANNELS and not picked:
        return "rows"
    roles = {name: role_of(name) for name in table.names}
    ids = [name for name, role in roles.items() if role == "id"]
    if options.id_column is not None:
        ids = [name for wanted in options.id_column for name in matches(wanted, table.names)]
    keys = list(zip(*(map(str, table.peek(name)) for name in ids), strict=True))
    ids_recur = len(set(keys)) < len(keys)
    has_clock = bool(options.time_column) or "time" in roles.values()
    if longest and not picked and not ids_recur and (ids or len(table.head) <= longest):
        return "rows"
    # In a table sorted by time, the first rows may all belong to different signals.
    if options.id_column or ids_recur or (ids and has_clock):
        return "long"
    # Rows of several signals would betray themselves by repeating a time.
    if has_clock or set(table.names) <= picked or len(table.names) == 1 or options.window:
        return "recording"
    unexplained = [name for name, role in roles.items() if role != "index"]
    return "recording" if len(unexplained) == 1 else None
