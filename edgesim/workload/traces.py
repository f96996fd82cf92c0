"""A trace file's usable tasks, in order of arrival. It is read once, whatever the sweep does with it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edgesim.errors import InputError
from edgesim.scenario.schema import Trace
from edgesim.workload.table import Column

DEFAULT_TYPE = "task"


@dataclass(frozen=True)
class LoadedTrace:
    columns: dict[str, Column]
    """The numbers that the file has, before `reference_ghz`, `scale`, `limit` and `load`."""
    normalised: tuple[str, ...]
    """The needs that are a share of the largest node's."""
    task: Any
    """An Arrow array of names, or None if tasks are numbered in order of arrival."""
    type_code: NDArray[np.int32]
    type_names: tuple[str, ...]
    skipped: dict[str, int]
    """How many rows each rule of the format left out."""
    ignored_columns: tuple[str, ...]
    sha256: str

    def __len__(self) -> int:
        return len(self.type_code)

    @property
    def rows(self) -> int:
        """Usable and skipped together."""
        return len(self) + sum(self.skipped.values())


def trace_key(trace: Trace) -> Hashable:
    """Traces with the same key are read alike."""
    options = tuple(sorted(trace.columns.items())), trace.decimal, trace.date_format, "arrival_ms" in trace.scale
    return trace.path, trace.format, *options


def read_trace(trace: Trace, locate: Callable[[str], str] = str) -> LoadedTrace:
    """`locate` turns a dotted key into the start of a message, as `Scenario.locate` does."""
    # Arrow is slow to import, and Poisson workloads do without it.
    from edgesim.workload.formats.readers import READERS
    from edgesim.workload.formats.unpacking import read_file

    place = locate("workload.trace.path")
    file, sha256 = read_file(trace.path, place)
    with np.errstate(over="ignore", invalid="ignore"):  # A replication refuses numbers that are too large.
        rows = READERS[trace.format](file, trace)
    del file
    if not len(arrival_ms := rows.columns["arrival_ms"]):
        skipped = f" (skipped: {describe_skipped(rows.skipped)})" if rows.skipped else ""
        raise InputError(f"{place}: the trace has no usable task{skipped}. Check the file and its format.")
    order = None if (arrival_ms[1:] >= arrival_ms[:-1]).all() else np.argsort(arrival_ms, kind="stable")

    def by_arrival(column: Any) -> Any:
        return column if order is None else column.take(order)

    type_code, type_names = _coded(rows.type, len(arrival_ms))
    return LoadedTrace(
        columns={key: by_arrival(values) + 0.0 for key, values in rows.columns.items()},  # -0.0 becomes 0.0
        normalised=rows.normalised,
        task=None if rows.task is None else by_arrival(rows.task),
        type_code=by_arrival(type_code),
        type_names=type_names,
        skipped=rows.skipped,
        ignored_columns=rows.ignored_columns,
        sha256=sha256,
    )


def describe_skipped(skipped: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in skipped.items())


def _coded(types: Any, count: int) -> tuple[NDArray[np.int32], tuple[str, ...]]:
    if types is None:
        return np.zeros(count, dtype=np.int32), (DEFAULT_TYPE,)
    encoded = types.cast("string").fill_null(DEFAULT_TYPE).dictionary_encode().combine_chunks()
    return np.asarray(encoded.indices), tuple(encoded.dictionary.to_pylist())
