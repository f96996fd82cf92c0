"""The two layouts of published CSV traces: with a header, or with fields in a fixed order."""

from collections.abc import Mapping

from edgesim.workload.formats.header import find_header
from edgesim.workload.formats.sheet import Layout, Sheet, TraceFile, read_delimited


def sheet_by_header(file: TraceFile, columns: list[str], what: str) -> Sheet:
    hint = f"Check that the file is {what}, and whole."
    header = find_header(file, {name: name for name in columns}, columns, hint)
    width = len(header.names)
    return read_delimited(file, Layout(header.fields, width, width, hint, header.last_line, header.separator))


def sheet_by_position(file: TraceFile, fields: Mapping[str, int], width: int, what: str, lines_above: int = 0) -> Sheet:
    return read_delimited(file, Layout(fields, width, width, f"Check that the file is {what}, and whole.", lines_above))
