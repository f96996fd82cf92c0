"""A trace's rows as columns of text that know their lines."""

import csv
import io
from array import array
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from edgesim.errors import InputError
from edgesim.scenario.names import printable

Cells = Any
"""An Arrow column of text, with null for an empty cell."""
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class TraceFile:
    name: str
    content: bytes
    """UTF-8, with every line ended by one line feed."""

    def error(self, line: int, text: str) -> InputError:
        return InputError(f"{printable(self.name)}:{line}: {text}")

    def refuse(self, line: int, text: str) -> NoReturn:
        raise self.error(line, text)


@dataclass(frozen=True)
class Sheet:
    file: TraceFile
    cells: dict[str, Cells]
    lines: NDArray[np.int64]
    headers: Mapping[str, str] = field(default_factory=dict)
    """What the file calls a column, where that is not its key."""

    def refuse(self, key: str, rows: Mask, text: str) -> NoReturn:
        """At the first of `rows`. `{found}` in `text` stands for its cell."""
        row, others = int(rows.argmax()), int(rows.sum()) - 1
        found = self.cell(key, row)
        text = text.replace("{found}", "nothing" if found is None else repr(found[:60]))
        more = f" The same goes for {others:,} more {'rows' if others > 1 else 'row'}." if others else ""
        self.file.refuse(self.lines[row], f"{printable(self.headers.get(key, key))}: {text}{more}")

    def refuse_any(self, key: str, rows: Mask, text: str) -> None:
        if rows.any():
            self.refuse(key, rows, text)

    def cell(self, key: str, row: int) -> str | None:
        text: str | None = self.cells[key][row].as_py()
        return text


def as_mask(flags: Any) -> Mask:
    """From Arrow. Null counts as false."""
    return np.asarray(pc.fill_null(flags, False))


def matches(cells: Cells, pattern: str) -> Mask:
    return as_mask(pc.match_substring_regex(cells, pattern))


def is_empty(cells: Cells) -> Mask:
    return as_mask(cells.is_null()) if cells.null_count else np.zeros(len(cells), dtype=bool)


def _trimmed(cells: Cells) -> Cells:
    cells = pc.utf8_trim_whitespace(cells)
    blank = pc.equal(cells, "")
    return pc.if_else(blank, None, cells) if pc.any(blank).as_py() else cells


@dataclass(frozen=True)
class Layout:
    """How the rows of a delimited file are laid out."""

    fields: Mapping[str, int]
    """The columns to read, each with its position from 0."""
    width: int
    least_width: int
    """A row may leave out the cells after these."""
    misfit_hint: str
    lines_above: int = 0
    separator: str = ","


def read_delimited(file: TraceFile, layout: Layout, headers: Mapping[str, str] | None = None) -> Sheet:
    """Every row that is not wholly empty."""
    start = 0
    for _ in range(layout.lines_above):
        start = file.content.index(b"\n", start) + 1
    lines = np.arange(file.content.count(b"\n", start)) + layout.lines_above + 1
    spaced_quotes = file.content.find(f'{layout.separator} "'.encode(), start) >= 0  # Arrow takes them for text.
    columns = None if spaced_quotes else _parse(memoryview(file.content)[start:], layout)
    # An unclosed quote swallows rows silently, and shows only in their count.
    if columns is None or columns.num_rows != len(lines):
        evened, lines = _evened_out(file, start, layout)
        if not len(lines) or (columns := _parse(evened, layout)) is None:
            file.refuse(layout.lines_above + 1, "there is no row of a task from here on. Check that the file is whole.")
    cells = {key: columns[str(position)] for key, position in layout.fields.items()}
    if not file.content.isascii() or any(file.content.find(space, start) >= 0 for space in (b" ", b"\t")):
        cells = {key: _trimmed(column) for key, column in cells.items()}
    if all(column.null_count for column in cells.values()):
        kept = ~_empty_rows(file, np.logical_and.reduce([is_empty(column) for column in cells.values()]), lines, layout)
        cells, lines = {key: column.filter(kept) for key, column in cells.items()}, lines[kept]
    return Sheet(file, cells, lines, headers or {})


def _parse(rows: bytes | memoryview, layout: Layout) -> Any:
    """Arrow's table of the wanted columns, or None if the rows are not all of one width."""
    wanted = sorted({str(position) for position in layout.fields.values()})
    try:
        return pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(rows)),
            pyarrow.csv.ReadOptions(
                column_names=[str(position) for position in range(layout.width)], use_threads=False, block_size=1 << 22
            ),
            pyarrow.csv.ParseOptions(delimiter=layout.separator, ignore_empty_lines=False, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(
                include_columns=wanted,
                column_types=dict.fromkeys(wanted, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        return None


def _evened_out(file: TraceFile, start: int, layout: Layout) -> tuple[bytes, NDArray[np.int64]]:
    """The rows rewritten at one width, and the line on which each began. It is slower, so only uneven files take it."""
    evened, lines, width = io.StringIO(), array("q"), layout.width
    writer = csv.writer(evened, delimiter=layout.separator, lineterminator="\n")
    for line, row in _rows(file, start, layout):
        if len(row) != width:
            if not "".join(row).strip():
                continue
            if len(row) < layout.least_width or "".join(row[width:]).strip():
                file.refuse(line, f"expected {width} fields, found {len(row)}. {layout.misfit_hint}")
            row = row[:width] + [""] * (width - len(row))
        writer.writerow(row)
        lines.append(line)
    return evened.getvalue().encode(), np.array(lines)


def _rows(file: TraceFile, start: int, layout: Layout) -> Iterator[tuple[int, list[str]]]:
    stream = io.BytesIO(file.content)
    stream.seek(start)
    reader = csv.reader(map(bytes.decode, stream), delimiter=layout.separator, skipinitialspace=True, strict=True)
    line = layout.lines_above + 1
    try:
        for row in reader:
            yield line, row
            line = layout.lines_above + reader.line_num + 1
    except csv.Error as error:
        file.refuse(line, f"cannot split this row into fields ({error}). Look for a quote that is not closed.")


def _empty_rows(file: TraceFile, unread: Mask, lines: NDArray[np.int64], layout: Layout) -> Mask:
    """Of the rows with nothing in the wanted columns, those with nothing in the others either."""
    empty = np.zeros_like(unread)
    if unread.any():
        ends = np.append(-1, np.flatnonzero(np.frombuffer(file.content, np.uint8) == ord("\n")))
        filler = f'{layout.separator}" \t\N{NO-BREAK SPACE}'.encode()
        empty[unread] = [not file.content[ends[line - 1] + 1 : ends[line]].strip(filler) for line in lines[unread]]
    return empty
