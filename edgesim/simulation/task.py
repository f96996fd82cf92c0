"""A task as policies see it."""

from collections.abc import Iterator
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgesim.scenario.system import System
from edgesim.workload.fit import could_hold
from edgesim.workload.table import TaskTable

CHUNK = 4096


class Task(NamedTuple):
    """Immutable and hashable. Tasks sort by arrival."""

    id: int
    """Its position in order of arrival, from 0."""
    task: int | str
    """Its name in the trace and in `tasks.csv`."""
    type: str
    arrival_ms: float
    mcycles: float
    cpu: float
    memory_gb: float
    disk_gb: float
    input_kb: float
    deadline_ms: float | None
    """Counted from arrival."""
    holders: int
    """Equal for tasks that the same node types could hold: a bit for each type."""


class FinishedTask(NamedTuple):
    """A `Task`'s fields, and what happened to it."""

    id: int
    task: int | str
    type: str
    arrival_ms: float
    mcycles: float
    cpu: float
    memory_gb: float
    disk_gb: float
    input_kb: float
    deadline_ms: float | None
    holders: int
    cluster: str
    node: str
    queued_ms: float
    dispatched_ms: float
    delivered_ms: float
    start_ms: float
    finish_ms: float

    @property
    def delay_ms(self) -> float:
        return self.finish_ms - self.arrival_ms


def holders_of(system: System, tasks: TaskTable) -> NDArray[np.unsignedinteger]:
    """For each task, bit k is set if the k-th of `system.node_types` could hold it."""
    holders = np.zeros(len(tasks), dtype=np.min_scalar_type(1 << len(system.node_types)))
    for position, node_type in enumerate(system.node_types.values()):
        holders[could_hold(node_type, tasks)] |= 1 << position
    return holders


def each_task(tasks: TaskTable, holders: NDArray[np.unsignedinteger]) -> Iterator[Task]:
    """The tasks that some node could hold, made a chunk at a time so that memory stays flat."""
    type_names = np.array(tasks.type_names, dtype=object)

    def chunk(first: int) -> Iterator[Task]:
        rows = first + np.flatnonzero(holders[first : first + CHUNK])
        amounts = (tasks.arrival_ms, tasks.mcycles, tasks.cpu, tasks.memory_gb, tasks.disk_gb, tasks.input_kb)
        deadlines = np.full(len(rows), None)
        if tasks.deadline_ms is not None:
            np.copyto(deadlines, tasks.deadline_ms[rows], where=~np.isnan(tasks.deadline_ms[rows]))
        columns = (
            rows,
            tasks.task[rows],
            type_names[tasks.type_code[rows]],
            *(column[rows] for column in amounts),
            deadlines,
            holders[rows],
        )
        return map(tuple.__new__, repeat(Task), zip(*(column.tolist() for column in columns), strict=True))

    return chain.from_iterable(map(chunk, range(0, len(tasks), CHUNK)))
