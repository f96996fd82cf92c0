"""`swf`: the Standard Workload Format of the Parallel Workloads Archive."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from edgesim.scenario.schema import Trace
from edgesim.workload.formats.numbers import numbers
from edgesim.workload.formats.rows import UsableRows, names, recorded_rows
from edgesim.workload.formats.sheet import Sheet, TraceFile, as_mask

WIDTH = 18
FIELDS = {
    "job number": 0,
    "submit time": 1,
    "run time": 3,
    "allocated processors": 4,
    "used memory": 6,
    "requested processors": 7,
    "requested memory": 9,
}
KB_PER_GB = 2**20
BLOCK_BYTES = 1 << 20


def read_swf(file: TraceFile, trace: Trace) -> UsableRows:
    sheet = _sheet(file)
    submit, run, allocated, used_kb, requested, requested_kb = (numbers(sheet, key) for key in list(FIELDS)[1:])
    cpu = np.where(allocated > 0, allocated, requested)
    kb_per_cpu = np.where(requested_kb > 0, requested_kb, np.maximum(used_kb, 0))
    return recorded_rows(
        {"unknown run time": run < 0, "unknown processors": cpu <= 0, "unknown submit time": submit < 0},
        ticks_per_s=1,
        arrival=submit,
        duration=run,
        task=names(sheet, "job number"),
        cpu=cpu,
        memory_gb=kb_per_cpu * cpu / KB_PER_GB,
    )


def _sheet(file: TraceFile) -> Sheet:
    chunks: dict[str, list[object]] = {key: [] for key in FIELDS}
    lines, first_line = [np.empty(0, dtype=np.int64)], 1
    for block in _blocks(file.content):
        texts = pc.ascii_trim_whitespace(pc.split_pattern(pa.array([block], pa.string()), "\n").flatten())
        is_job = as_mask(pc.not_equal(texts, "")) & ~as_mask(pc.starts_with(texts, ";"))
        jobs = pc.ascii_split_whitespace(texts.filter(is_job))
        lines.append(first_line + np.flatnonzero(is_job))
        widths = np.asarray(pc.list_value_length(jobs))
        if len(misfits := np.flatnonzero(widths != WIDTH)):
            hint = "Check that the file is whole and in the Standard Workload Format."
            file.refuse(lines[-1][misfits[0]], f"expected {WIDTH} fields, found {widths[misfits[0]]}. {hint}")
        for key, position in FIELDS.items():
            chunks[key].append(jobs.flatten().take(np.arange(len(jobs)) * WIDTH + position))
        first_line += len(texts)
    return Sheet(file, {key: pa.chunked_array(one, pa.string()) for key, one in chunks.items()}, np.concatenate(lines))


def _blocks(content: bytes) -> Iterator[bytes]:
    """Whole lines, a few at a time, so that the fields that are not used never take up much memory."""
    start = 0
    while start < len(content):
        end = content.index(b"\n", min(start + BLOCK_BYTES, len(content) - 1))
        yield content[start:end]
        start = end + 1
