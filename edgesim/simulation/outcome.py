"""What happened in one run."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgesim.scenario.schema import Scenario
from edgesim.scenario.system import NodeSpec, System
from edgesim.simulation.task import FinishedTask, Task
from edgesim.workload.table import Column, TaskTable

STATUSES = ("done", "dropped", "rejected", "failed")
DONE, DROPPED, REJECTED, FAILED = range(4)


class LostAttempt(NamedTuple):
    task: int
    """A row of the task table."""
    node: int
    start_ms: float
    end_ms: float


class Downtime(NamedTuple):
    node: int
    start_ms: float
    end_ms: float
    """Infinite if the node was still down when the run ended."""


@dataclass(slots=True)
class Outcome:
    """Columns have a row for each of `tasks`, and describe its last attempt. A time never reached is NaN."""

    scenario: Scenario
    system: System
    tasks: TaskTable
    status: NDArray[np.int8]
    """A position in `STATUSES`."""
    node: NDArray[np.int32]
    """A position in `system.nodes`, or -1."""
    attempts: NDArray[np.int32]
    admitted_ms: Column
    queued_ms: Column
    dispatched_ms: Column
    delivered_ms: Column
    start_ms: Column
    finish_ms: Column
    lost_attempts: list[LostAttempt] = field(default_factory=list)
    downtime: list[Downtime] = field(default_factory=list)
    lost_tasks: int = 0
    """How many have been dropped or have failed so far."""
    picks: int = 0
    """How often a policy was asked."""
    seconds_per_pick: float | None = None
    used_randomness: bool = False
    """Whether another replication of the same tasks could differ."""

    @classmethod
    def blank(cls, scenario: Scenario, system: System, tasks: TaskTable, holdable: NDArray[np.bool_]) -> "Outcome":
        """Filled in with what is usual, so that the engine only writes what differs: done, and queued on arrival."""
        on_arrival = np.where(holdable, tasks.arrival_ms, np.nan)
        return cls(
            scenario,
            system,
            tasks,
            np.where(holdable, np.int8(DONE), np.int8(REJECTED)),
            np.full(len(tasks), -1, dtype=np.int32),
            holdable.astype(np.int32),
            on_arrival,
            on_arrival.copy(),
            dispatched_ms=np.full(len(tasks), np.nan),
            delivered_ms=np.full(len(tasks), np.nan),
            start_ms=np.full(len(tasks), np.nan),
            finish_ms=np.full(len(tasks), np.nan),
        )

    @property
    def cluster(self) -> NDArray[np.int32]:
        """A position in `system.clusters`, or -1."""
        of_node = [position for position, cluster in enumerate(self.system.clusters) for _ in cluster.nodes]
        return np.array([*of_node, -1], dtype=np.int32)[self.node]


class Recorder:
    """The engine's hold on an outcome. A memoryview takes one number several times faster than its array does."""

    def __init__(self, outcome: Outcome) -> None:
        def writer(column: NDArray[Any]) -> Any:
            return column.data

        self.outcome = outcome
        self.listeners: list[Callable[[FinishedTask], None]] = []
        self.node = writer(outcome.node)
        self.admitted_ms, self.queued_ms = writer(outcome.admitted_ms), writer(outcome.queued_ms)
        self.dispatched_ms, self.delivered_ms = writer(outcome.dispatched_ms), writer(outcome.delivered_ms)
        self.start_ms, self.finish_ms = writer(outcome.start_ms), writer(outcome.finish_ms)

    def announce(self, task: Task, node: NodeSpec) -> None:
        row = task.id
        sent = self.queued_ms[row], self.dispatched_ms[row], self.delivered_ms[row]
        fields = (*task, node.cluster, node.name, *sent, self.start_ms[row], self.finish_ms[row])
        finished = tuple.__new__(FinishedTask, fields)
        for listener in self.listeners:
            listener(finished)

    def close(self) -> None:
        """The engine's parts refer to one another, and would keep the columns until a full garbage collection."""
        vars(self).clear()
