"""What happened in one run."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgesim.scenario.schema import Scenario
from edgesim.scenario.system import System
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
            *(np.full(len(tasks), np.nan) for _ in range(4)),
        )

    @property
    def cluster(self) -> NDArray[np.int32]:
        """A position in `system.clusters`, or -1."""
        of_node = [position for position, cluster in enumerate(self.system.clusters) for _ in cluster.nodes]
        return np.array([*of_node, -1], dtype=np.int32)[self.node]
