"""Result tables as CSV: exact numbers, and text that a spreadsheet will not run."""

import csv
import io
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from edgesim.errors import InputError
from edgesim.running.files import atomic_write

ColumnTypes = dict[str, str]

_ROWS_AT_ONCE = 65_536
_FORMULA = r"^('*(?:[\t\r]|\s*[=+\-@]))"
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
_NO_HEADER = pyarrow.csv.WriteOptions(include_header=False, batch_size=8192)


def column_types(schema: pa.Schema) -> ColumnTypes:
    return {field.name: _type_name(field.type) for field in schema}


def _type_name(kind: pa.DataType) -> str:
    if pa.types.is_integer(kind):
        return "int64"
    return "double" if pa.types.is_floating(kind) else "bool" if pa.types.is_boolean(kind) else "string"


def common_types(one: ColumnTypes, other: ColumnTypes) -> ColumnTypes:
    """Two traces of one sweep may name their tasks by numbers and by text."""
    return {name: kind if one.get(name, kind) == kind else "string" for name, kind in other.items()}


def header(names: Iterable[str]) -> bytes:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(_defused(pa.array(list(names), pa.string())).to_pylist())
    return line.getvalue().encode()


def write_rows(table: pa.Table, file: IO[bytes], labels: Mapping[str, object]) -> None:
    """Write `table` without a header, each row after the same `labels`."""
    if not table.num_rows:
        return
    first = [_defused(pa.array([value]))[0] for value in labels.values()]
    for rows in table.to_batches(_ROWS_AT_ONCE):
        columns = [*(pa.repeat(value, rows.num_rows) for value in first), *map(_defused, rows.columns)]
        pyarrow.csv.write_csv(pa.record_batch(columns, [*labels, *table.column_names]), file, _NO_HEADER)


def write_frame(frame: pd.DataFrame, path: Path) -> ColumnTypes:
    table = pa.Table.from_pandas(frame, preserve_index=False)
    with atomic_write(path) as file:
        file.write(header(table.column_names))
        write_rows(table, file, {})
    return column_types(table.schema)


def read_table(path: Path, types: ColumnTypes) -> pa.Table:
    written = dict(zip(_defused(pa.array(list(types), pa.string())).to_pylist(), types, strict=True))
    conversion = pyarrow.csv.ConvertOptions(
        column_types={name: types[plain] for name, plain in written.items()},
        include_columns=list(written),
        null_values=[""],
        strings_can_be_null=True,
        quoted_strings_can_be_null=False,
    )
    try:
        table = pyarrow.csv.read_csv(path, None, pyarrow.csv.ParseOptions(newlines_in_values=True), conversion)
    except FileNotFoundError:
        raise InputError(f"{path}: this file is missing. Run the scenario again to make it.") from None
    except (OSError, pa.ArrowException) as error:
        raise InputError(
            f"{path}: this is not the file that edgesim wrote ({error}). Run the scenario again."
        ) from None
    return pa.table([_restored(column) for column in table.columns], list(types))


def _defused(values: pa.Array) -> pa.Array:
    """Text that starts like a formula gets a leading apostrophe, as a spreadsheet's own user would type it."""
    if isinstance(values, pa.DictionaryArray):
        if len(values.dictionary) > len(values):
            return _defused(values.dictionary_decode())
        return pa.DictionaryArray.from_arrays(values.indices, _defused(values.dictionary))
    if not isinstance(values, pa.StringArray | pa.LargeStringArray):
        return values
    risky = pc.match_substring_regex(values, _FORMULA)
    if not risky.true_count:
        return values
    is_number = pc.match_substring_regex(values, _NUMBER)
    return pc.if_else(is_number, values, pc.replace_substring_regex(values, _FORMULA, r"'\1", max_replacements=1))


def _restored(values: pa.ChunkedArray) -> pa.ChunkedArray:
    if values.type != pa.string() or not pc.any(pc.starts_with(values, "'")).as_py():
        return values
    return pc.replace_substring_regex(values, _FORMULA.replace("^", "^'", 1), r"\1", max_replacements=1)
