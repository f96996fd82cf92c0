"""`csv`: a user's own table of tasks, as spreadsheets and people save it."""

import re
from typing import get_args

import numpy as np
import pyarrow.compute as pc

from edgesim.scenario.names import spelling
from edgesim.scenario.schema import NumberColumn, Trace
from edgesim.workload.formats.header import Header, find_header
from edgesim.workload.formats.numbers import decimal_marks, is_number, numbers, required_numbers
from edgesim.workload.formats.rows import UsableRows, names, not_negative
from edgesim.workload.formats.sheet import Layout, Sheet, TraceFile, read_delimited
from edgesim.workload.table import DEFAULT_NEEDS, Column

REQUIRED = ("arrival_ms", "mcycles")
NUMBERS = get_args(NumberColumn)
DAY_NUMBERS = (36_526, 54_789)
"""The years 2000 to 2050."""


def read_own_csv(file: TraceFile, trace: Trace) -> UsableRows:
    header = _header(file, trace)
    sheet = _sheet(file, header)
    present = [key for key in NUMBERS if key in sheet.cells]
    columns: dict[str, Column] = {}
    if trace.date_format or _holds_dates(sheet):
        from edgesim.workload.formats.dates import ms_since_earliest  # It imports pandas.

        if "arrival_ms" in trace.scale:
            file.refuse(sheet.lines[0], "arrivals are dates, which have their own unit. Remove scale.arrival_ms.")
        columns["arrival_ms"] = ms_since_earliest(sheet, present.pop(0), trace.date_format)
    marks = dict.fromkeys(present, trace.decimal) if trace.decimal else decimal_marks(sheet, present, header.separator)
    for key in present:
        values = not_negative(sheet, key, (required_numbers if key in REQUIRED else numbers)(sheet, key, marks[key]))
        if key in DEFAULT_NEEDS and sheet.cells[key].null_count:
            values = np.nan_to_num(values, nan=DEFAULT_NEEDS[key])
        if key != "deadline_ms" or not np.isnan(values).all():
            columns[key] = values
    _refuse_totals(sheet, columns)
    if "arrival_ms" in present and "arrival_ms" not in trace.scale:
        _refuse_day_numbers(sheet, columns["arrival_ms"])
    return UsableRows(
        columns,
        task=names(sheet, "task") if "task" in sheet.cells else None,
        type=names(sheet, "type", may_be_empty=True) if "type" in sheet.cells else None,
        ignored_columns=tuple(
            name for at, name in enumerate(header.names) if name and at not in header.fields.values()
        ),
    )


def _header(file: TraceFile, trace: Trace) -> Header:
    # A header that is mapped to one of our columns is not also the column of its own name.
    taken = {spelling(name) for name in trace.columns.values()}
    wanted = {key: key for key in ("task", "type", *NUMBERS) if key in REQUIRED or spelling(key) not in taken}
    hint = "Name your own headers under workload.trace, as in columns: {arrival_ms: Time}, or give the trace's format."
    return find_header(file, wanted | trace.columns, [*dict.fromkeys([*REQUIRED, *trace.columns])], hint)


def _sheet(file: TraceFile, header: Header) -> Sheet:
    # In a tasks.csv, the columns up to `replication` say which run a row is from.
    is_result = {"policy", "replication", "status", "finish_ms"} <= set(header.names)
    run_columns = range(header.names.index("replication") + 1) if is_result else range(0)
    fields = header.fields | {f"run {position}": position for position in run_columns}
    layout = Layout(
        fields,
        width=len(header.names),
        least_width=1 + max(position for key, position in header.fields.items() if key != "deadline_ms"),
        misfit_hint=f"Give the row a field for each header, and quote any that has {header.separator!r} in it.",
        lines_above=header.last_line,
        separator=header.separator,
    )
    sheet = read_delimited(file, layout, {key: header.names[position] for key, position in fields.items()})
    if not len(sheet.lines):
        file.refuse(header.last_line, "there is no row below the header. Add a row for each task.")
    for key in (f"run {position}" for position in run_columns):
        other_run = np.asarray(pc.fill_null(sheet.cells[key], "")) != (sheet.cell(key, 0) or "")
        sheet.refuse_any(key, other_run, "{found} starts a second run, but a trace is one. Keep the rows of one run.")
    return sheet


def _holds_dates(sheet: Sheet) -> bool:
    first = sheet.cell("arrival_ms", 0) or ""
    return not is_number(first) and re.search(r"\d:\d\d|\d+[-/.]\w+[-/.]\d|[A-Za-z]{3}.* \d{4}", first) is not None


def _refuse_totals(sheet: Sheet, columns: dict[str, Column]) -> None:
    """A last row of sums would pass for one huge task."""
    adds_up = {key: np.isclose(np.nansum(values[:-1]), values[-1], rtol=1e-6) for key, values in columns.items()}
    if len(sheet.lines) < 3 or not adds_up["mcycles"]:
        return
    last_line = sheet.file.content[-10_000:].decode(errors="ignore").rstrip('\n,;|\t" ').rpartition("\n")[2]
    is_labelled = re.search(r"\b(totals?|sum)\b", last_line, re.IGNORECASE)
    arrival_ms = columns["arrival_ms"]
    if is_labelled or (len(arrival_ms) > 5 and adds_up["arrival_ms"] and arrival_ms[-1] > 2 * arrival_ms[:-1].max()):
        sheet.file.refuse(sheet.lines[-1], "this row holds the totals of the others, and is no task. Remove it.")


def _refuse_day_numbers(sheet: Sheet, arrivals: Column) -> None:
    """A spreadsheet's unformatted dates are days since 1900, with long fractions that come to whole seconds."""
    if not DAY_NUMBERS[0] <= arrivals.min() <= arrivals.max() <= DAY_NUMBERS[1]:
        return
    long = arrivals != arrivals.round(6)
    if long.any() and np.allclose(arrivals * 86_400, (arrivals * 86_400).round(), rtol=0, atol=1e-3):
        hint = "If so, give scale: {arrival_ms: 86400000} under workload.trace; if not, scale: {arrival_ms: 1}."
        sheet.refuse("arrival_ms", long, f"{{found}} looks like a spreadsheet's date, counted in days. {hint}")
