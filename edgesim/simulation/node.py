"""A node: it runs tasks side by side while they hold its cpu, memory and disk."""

from typing import TYPE_CHECKING, NamedTuple, Self

from edgesim.scenario.system import NodeSpec, System
from edgesim.simulation.clock import TaskEvent
from edgesim.simulation.task import Task
from edgesim.simulation.views import Node

if TYPE_CHECKING:
    from edgesim.simulation.cluster import LiveCluster


class Kind(NamedTuple):
    """What the nodes of one type have in common, in clusters of one size."""

    type_bit: int
    speed_ghz: float
    capacity: tuple[float, float, float]
    share_per_unit: tuple[float, ...]
    """What a unit of each resource adds to the cluster's utilisation."""

    @classmethod
    def of(cls, system: System, type_name: str, cluster_size: int) -> Self:
        node_type = system.node_types[type_name]
        capacity = float(node_type.cpu), float(node_type.memory_gb), float(node_type.disk_gb)
        parts = (3 - capacity.count(0)) * cluster_size
        shares = tuple(amount and 1 / (amount * parts) for amount in capacity)
        return cls(1 << list(system.node_types).index(type_name), float(node_type.speed_ghz), capacity, shares)


class LiveNode:
    # In a large system much time goes on fetching nodes from memory, so they are compact and share what they can.
    __slots__ = (
        *("free_cpu", "free_memory_gb", "free_disk_gb", "type_if_up", "view", "number", "speed_ghz", "running"),
        *("cluster", "capacity", "_share_per_unit", "type_bit", "position", "spec"),
    )

    def __init__(self, cluster: "LiveCluster", spec: NodeSpec, kind: Kind, number: int, position: int) -> None:
        """`number` counts through the system and `position` through the cluster."""
        self.cluster, self.spec, self.number, self.position = cluster, spec, number, position
        self.type_bit, self.speed_ghz, self.capacity, self._share_per_unit = kind
        self.type_if_up = self.type_bit
        self.free_cpu, self.free_memory_gb, self.free_disk_gb = self.capacity
        self.running: dict[int, TaskEvent] = {}
        self.view = Node.of(self)

    def start(self, task: Task) -> None:
        row, _, _, _, mcycles, cpu, memory_gb, disk_gb, _, _, _ = task
        cluster = self.cluster
        clock, recorder = cluster.clock, cluster.recorder
        recorder.node[row] = self.number
        recorder.start_ms[row] = now_ms = clock._now
        self.running[row] = finish = clock.call_at(now_ms + mcycles / self.speed_ghz, _ON_FINISH, task)
        finish.node = self
        self.free_cpu -= cpu
        self.free_memory_gb -= memory_gb
        self.free_disk_gb -= disk_gb
        per_cpu, per_memory_gb, per_disk_gb = self._share_per_unit
        # Through 1.0 and back, shares become whole numbers of one tiny step, so that their sum is exact.
        finish.share = share = (cpu * per_cpu + memory_gb * per_memory_gb + disk_gb * per_disk_gb + 1.0) - 1.0
        cluster.utilization += share

    def crash(self) -> list[Task]:
        """Stop everything that is running, and return it."""
        lost = [finish.task for finish in self.running.values()]
        for finish in self.running.values():
            finish.callbacks = []
            self.cluster.utilization -= finish.share
        self.running.clear()
        self.free_cpu, self.free_memory_gb, self.free_disk_gb = self.capacity
        return lost

    def share_in_use(self) -> float:
        """The mean over the resources that it has."""
        cpu, memory_gb, disk_gb = self.capacity
        used = (
            (cpu and 1 - self.free_cpu / cpu)
            + (memory_gb and 1 - self.free_memory_gb / memory_gb)
            + (disk_gb and 1 - self.free_disk_gb / disk_gb)
        )
        return used and used / (3 - self.capacity.count(0))


def _finish(finish: TaskEvent) -> None:
    row, _, _, _, _, cpu, memory_gb, disk_gb, _, _, _ = finish.task
    node = finish.node
    running, cluster = node.running, node.cluster
    recorder = cluster.recorder
    del running[row]
    recorder.finish_ms[row] = finish.time_ms
    if running:
        node.free_cpu += cpu
        node.free_memory_gb += memory_gb
        node.free_disk_gb += disk_gb
    else:  # rounding errors must not pile up
        node.free_cpu, node.free_memory_gb, node.free_disk_gb = node.capacity
    cluster.utilization -= finish.share
    cluster.gateway.due = True
    if cluster.queue:
        cluster.make_due()
    if recorder.listeners:
        recorder.announce(finish.task, node.spec)


_ON_FINISH = [_finish]
