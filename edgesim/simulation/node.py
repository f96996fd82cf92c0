"""A node: it runs tasks side by side while they hold its cpu, memory and disk."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from edgesim.simulation.clock import TaskEvent
from edgesim.simulation.outcome import Recorder
from edgesim.simulation.task import FinishedTask, Task
from edgesim.simulation.views import Node

if TYPE_CHECKING:
    from edgesim.simulation.cluster import LiveCluster


class LiveNode:
    def __init__(self, cluster: "LiveCluster", recorder: Recorder, number: int, position: int) -> None:
        """`number` counts through the system and `position` through the cluster."""
        system = recorder.outcome.system
        self.spec = spec = system.nodes[number]
        self.cluster, self.clock, self.number, self.position = cluster, cluster.clock, number, position
        self.type_bit = 1 << list(system.node_types).index(spec.type_name)
        self.type_if_up = self.type_bit
        self.speed_ghz = float(spec.type.speed_ghz)
        self.capacity = float(spec.type.cpu), float(spec.type.memory_gb), float(spec.type.disk_gb)
        self.free_cpu, self.free_memory_gb, self.free_disk_gb = self.capacity
        self.running: dict[int, TaskEvent] = {}
        self.listeners: list[Callable[[FinishedTask], None]] = []
        self._on_finish = [self._finish]
        self._recorder = recorder
        parts = (3 - self.capacity.count(0)) * len(cluster.spec.nodes)
        self._share_per_unit = tuple(amount and 1 / (amount * parts) for amount in self.capacity)
        self.view = Node.of(self)

    def start(self, task: Task) -> None:
        row, _, _, _, mcycles, cpu, memory_gb, disk_gb, _, _, _ = task
        clock, recorder = self.clock, self._recorder
        recorder.node[row] = self.number
        recorder.start_ms[row] = now_ms = clock._now
        self.running[row] = finish = clock.call_at(now_ms + mcycles / self.speed_ghz, self._on_finish, task)
        self.free_cpu -= cpu
        self.free_memory_gb -= memory_gb
        self.free_disk_gb -= disk_gb
        per_cpu, per_memory_gb, per_disk_gb = self._share_per_unit
        # Through 1.0 and back, shares become whole numbers of one tiny step, so that their sum is exact.
        finish.share = share = (cpu * per_cpu + memory_gb * per_memory_gb + disk_gb * per_disk_gb + 1.0) - 1.0
        self.cluster.utilization += share

    def _finish(self, finish: TaskEvent) -> None:
        row, _, _, _, _, cpu, memory_gb, disk_gb, _, _, _ = finish.task
        running, cluster = self.running, self.cluster
        del running[row]
        self._recorder.finish_ms[row] = finish.time_ms
        if running:
            self.free_cpu += cpu
            self.free_memory_gb += memory_gb
            self.free_disk_gb += disk_gb
        else:  # rounding errors must not pile up
            self.free_cpu, self.free_memory_gb, self.free_disk_gb = self.capacity
        cluster.utilization -= finish.share
        cluster.gateway.due = True
        if cluster.queue:
            cluster.make_due()
        if self.listeners:
            self._announce(finish)

    def _announce(self, finish: TaskEvent) -> None:
        row, recorder = finish.task.id, self._recorder
        sent = recorder.queued_ms[row], recorder.dispatched_ms[row], recorder.delivered_ms[row]
        fields = (*finish.task, self.spec.cluster, self.spec.name, *sent, recorder.start_ms[row], finish.time_ms)
        finished = tuple.__new__(FinishedTask, fields)
        for listener in self.listeners:
            listener(finished)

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
