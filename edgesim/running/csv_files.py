"""Result tables as CSV: exact numbers, and text as it is.

Text that a spreadsheet would run, or that pandas would read as missing, is refused where it comes in.
"""

import csv
import io
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from edgesim.errors import InputError
from edgesim.running.files import atomic_write

ColumnTypes = dict[str, str]

_ROWS_AT_ONCE = 65_536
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
    csv.writer(line, lineterminator="\n").writerow(names)
    return line.getvalue().encode()


def write_rows(table: pa.Table, file: IO[bytes], labels: Mapping[str, object]) -> None:
    """Write `table` without a header, each row after the same `labels`."""
    first = [pa.scalar(value) for value in labels.values()]
    for rows in table.to_batches(_ROWS_AT_ONCE):
        columns = [*(pa.repeat(value, rows.num_rows) for value in first), *rows.columns]
        pyarrow.csv.write_csv(pa.record_batch(columns, [*labels, *table.column_names]), file, _NO_HEADER)


def write_frame(frame: pd.DataFrame, path: Path) -> ColumnTypes:
    table = pa.Table.from_pandas(frame, preserve_index=False)
    with atomic_write(path) as file:
        file.write(header(table.column_names))
        write_rows(table, file, {})
    return column_types(table.schema)


def read_table(path: Path, types: ColumnTypes) -> pa.Table:
    conversion = pyarrow.csv.ConvertOptions(
        column_types=types,
        include_columns=list(types),
        null_values=[""],
        strings_can_be_null=True,
        quoted_strings_can_be_null=False,
    )
    try:
        return pyarrow.csv.read_csv(path, convert_options=conversion)
    except FileNotFoundError:
        raise InputError(f"{path}: this file is missing. Run the scenario again to make it.") from None
    except (OSError, pa.ArrowException) as error:
        raise InputError(
            f"{path}: this is not the file that edgesim wrote ({error}). Run the scenario again."
        ) from None
