"""A node as policies see it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

from edgesim.simulation.task import Task
from edgesim.workload.fit import TOLERANCE

if TYPE_CHECKING:
    from edgesim.simulation.node import LiveNode


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    name: str
    index: int
    """Its position in its cluster's `nodes`."""
    type: str
    speed_ghz: float
    cpu: float
    memory_gb: float
    disk_gb: float
    max_exec_ms: float | None
    idle_w: float | None
    busy_w: float | None
    price_per_cpu_hour: float | None
    mtbf_ms: object
    """As in the scenario: None, a number or a distribution."""
    repair_ms: object
    _live: "LiveNode" = field(repr=False)

    @classmethod
    def of(cls, live: "LiveNode") -> Self:
        kind = live.spec.type
        kind = kind if kind.mtbf_ms is None else kind.model_copy(deep=True)
        return cls(
            *(live.spec.name, live.position, live.spec.type_name, live.speed_ghz),
            *live.capacity,
            *(kind.max_exec_ms, kind.idle_w, kind.busy_w, kind.price_per_cpu_hour),
            *(kind.mtbf_ms, kind.repair_ms, live),
        )

    @property
    def free_cpu(self) -> float:
        return self._live.free_cpu

    @property
    def free_memory_gb(self) -> float:
        return self._live.free_memory_gb

    @property
    def free_disk_gb(self) -> float:
        return self._live.free_disk_gb

    @property
    def utilization(self) -> float:
        """The mean share in use of the resources that it has."""
        return self._live.share_in_use()

    @property
    def up(self) -> bool:
        return self._live.type_if_up != 0

    @property
    def running(self) -> tuple[Task, ...]:
        return tuple([finish.task for finish in self._live.running.values()])

    @property
    def finishes(self) -> list[tuple[float, Task]]:
        """When each running task will finish unless the node goes down, soonest first."""
        return sorted([(finish.time_ms, finish.task) for finish in self._live.running.values()])

    def could_hold(self, task: Task) -> bool:
        """Whether the task would fit if the node were up and empty."""
        return task.holders & self._live.type_bit != 0

    def fits(self, task: Task) -> bool:
        """Whether the task could start here now."""
        live = self._live
        return (
            task.cpu - TOLERANCE <= live.free_cpu
            and task.memory_gb - TOLERANCE <= live.free_memory_gb
            and task.disk_gb - TOLERANCE <= live.free_disk_gb
            and task.holders & live.type_if_up != 0
        )
