"""A finished batch on disk: a zip file of its runs' CSV rows, which are later joined in the order of the plan."""

import io
import json
import shutil
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path
from typing import IO

import numpy as np

from edgesim.running.csv_files import ColumnTypes, column_types, common_types, header, write_rows
from edgesim.running.files import atomic_write
from edgesim.running.layout import csv_name, leading_columns
from edgesim.running.plan import Batch, Plan
from edgesim.running.records import NO_TASKS, Record, Timings

_NOTES = "notes.json"
_COPY_BYTES = 1 << 20


def save_batch(path: Path, records: Iterable[Record]) -> None:
    with atomic_write(path) as file:
        _write(records, file)


def batch_bytes(records: Iterable[Record]) -> bytes:
    file = io.BytesIO()
    _write(records, file)
    return file.getvalue()


def _write(records: Iterable[Record], file: IO[bytes]) -> None:
    types: dict[str, ColumnTypes] = {}
    timing: Counter[str] = Counter()
    with zipfile.ZipFile(file, "w") as archive:
        for record in records:
            timing.update(record.timing)
            _add(record, archive, types)
            del record  # Its memory is wanted for the next run.
        archive.writestr(_NOTES, json.dumps({"types": types, "timing": timing}))


def _add(record: Record, archive: zipfile.ZipFile, types: dict[str, ColumnTypes]) -> None:
    for name, table in (record.details() | record.tables()).items():
        types[name] = common_types(types.get(name, {}), column_types(table.schema))
        labels = record.labels | {column: getattr(record.slot, column) for column in leading_columns(name)}
        with archive.open(f"{record.slot.position}/{name}", "w", force_zip64=True) as member:
            write_rows(table, member, labels)


def is_whole(path: Path) -> bool:
    """Whether a batch has finished, and has not been damaged since."""
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None and _NOTES in archive.namelist()
    except (FileNotFoundError, zipfile.BadZipFile, EOFError):
        return False


def merge(plan: Plan, paths: Mapping[Batch, Path], destination: Path) -> tuple[dict[str, ColumnTypes], Timings]:
    """Write a CSV file for each table. Returns their columns, and where the time went."""
    types, timings = _read_notes(plan, paths)
    home = {slot.position: batch for batch in plan.batches for slot in batch.slots}
    with ExitStack() as stack:
        files = {}
        for name, columns in types.items():
            path = destination / csv_name(name)
            path.parent.mkdir(parents=True, exist_ok=True)
            files[name] = stack.enter_context(atomic_write(path))
            files[name].write(header(columns))
        for batch, slots in groupby(plan.slots, lambda slot: home[slot.position]):
            with zipfile.ZipFile(paths[batch]) as archive:
                members = set(archive.namelist())
                for slot in slots:
                    for name, file in files.items():
                        if f"{slot.position}/{name}" in members:
                            with archive.open(f"{slot.position}/{name}") as member:
                                shutil.copyfileobj(member, file, _COPY_BYTES)
    return types, timings


def _read_notes(plan: Plan, paths: Mapping[Batch, Path]) -> tuple[dict[str, ColumnTypes], Timings]:
    types: dict[str, ColumnTypes] = {}
    timings: Timings = defaultdict(Counter)
    for batch in plan.batches:
        with zipfile.ZipFile(paths[batch]) as archive:
            notes = json.loads(archive.read(_NOTES))
        timings[batch.slots[0].policy].update(notes["timing"])
        for name, columns in notes["types"].items():
            types[name] = common_types(types.get(name, {}), columns)
    types.setdefault("tasks", column_types(NO_TASKS.schema))
    nobody = np.empty(0, dtype=int)
    return {name: column_types(plan.leading(name, nobody).schema) | types[name] for name in sorted(types)}, timings
