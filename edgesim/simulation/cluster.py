"""A cluster: its link, its queue, and starting a picked task on a node."""

import math
from collections.abc import Iterable
from heapq import heappush
from operator import attrgetter
from typing import TYPE_CHECKING

from edgesim.simulation.clock import Alarm, Mailbox, Process, TaskEvent
from edgesim.simulation.node import LiveNode
from edgesim.simulation.outcome import Recorder
from edgesim.simulation.queues import new_queue
from edgesim.simulation.task import Task
from edgesim.simulation.views import Cluster, Node
from edgesim.workload.fit import TOLERANCE

if TYPE_CHECKING:
    from edgesim.simulation.gateway import LiveGateway


class Holding(dict[int, list[LiveNode]]):
    """From a task's `holders` to those of some nodes that are up and could hold it."""

    __slots__ = ("_nodes",)

    def __init__(self, nodes: list[LiveNode]) -> None:
        self._nodes = nodes

    def __missing__(self, holders: int) -> list[LiveNode]:
        self[holders] = nodes = [node for node in self._nodes if node.type_if_up & holders]
        return nodes


class LiveCluster:
    def __init__(self, gateway: "LiveGateway", recorder: Recorder, position: int, first_node: int) -> None:
        scenario, clock = recorder.outcome.scenario, gateway.clock
        self.spec = spec = recorder.outcome.system.clusters[position]
        self.clock, self.gateway, self.position, self.bit = clock, gateway, position, 1 << position
        self.latency_ms = spec.latency_ms
        self.bandwidth_mbps = spec.bandwidth_mbps or math.inf
        self.shares_link = scenario.network.contention and spec.bandwidth_mbps is not None
        self.link_free_ms = self._last_landing_ms = -math.inf
        self.incoming: dict[int, TaskEvent] = {}
        shape = attrgetter("cpu", "memory_gb", "disk_gb", "holders")
        self.queue, self.heads = new_queue(scenario.queues.cluster, shape)
        self.queue_size = scenario.queues.cluster or math.inf
        self.queue_length = 0
        """With the tasks on their way."""
        self.revision = 0
        self.due = False
        self.timer: Alarm | None = None
        self.first_option: tuple[Task, Node] | None = None
        """Only while it is being asked."""
        self.utilization = 0.0
        self.nodes = [
            LiveNode(self, node, gateway.kind_of(node.type_name, len(spec.nodes)), first_node + index, index)
            for index, node in enumerate(spec.nodes)
        ]
        self.as_declared = Holding(self.nodes)
        self.fastest_first = Holding(sorted(self.nodes, key=attrgetter("speed_ghz"), reverse=True))
        self.types_up = 0
        self.count_nodes_up()
        self.picks = Mailbox(clock)
        self._on_landing = [self._land]
        self.recorder = recorder
        self.view = Cluster.of(self)
        clock.process(self._place())

    def count_nodes_up(self) -> None:
        self.types_up = sum({node.type_if_up for node in self.nodes})
        self.as_declared.clear()
        self.fastest_first.clear()
        self.revision += 1

    def first_fit(self, tasks: Iterable[Task], holding: Holding) -> tuple[Task, Node] | None:
        for task in tasks:
            _, _, _, _, _, cpu, memory_gb, disk_gb, _, _, holders = task
            cpu, memory_gb, disk_gb = cpu - TOLERANCE, memory_gb - TOLERANCE, disk_gb - TOLERANCE
            for node in holding[holders]:
                if cpu <= node.free_cpu and memory_gb <= node.free_memory_gb and disk_gb <= node.free_disk_gb:
                    return task, node.view
        return None

    def make_due(self) -> None:
        if not self.due:
            self.due = True
            heappush(self.gateway.due_clusters, self.position)

    def send(self, task: Task, now_ms: float, decision_ms: float) -> float:
        """Put a task on the link, and return when it lands."""
        sending_ms = task.input_kb * 8 / self.bandwidth_mbps
        lands_ms = now_ms + (decision_ms + (self.latency_ms + sending_ms))
        if self.shares_link:
            if self.link_free_ms > now_ms + decision_ms:
                lands_ms = self.link_free_ms + (self.latency_ms + sending_ms)
            self.link_free_ms = max(self.link_free_ms, now_ms + decision_ms) + sending_ms
            self._last_landing_ms = lands_ms = max(lands_ms, self._last_landing_ms)  # rounding must not reorder them
        self.incoming[task.id] = self.clock.call_at(lands_ms, self._on_landing, task)
        self.revision += 1
        self.queue_length += 1
        if self.queue_length == self.queue_size:
            self.gateway.with_room ^= self.bit
        return lands_ms

    def _land(self, landing: TaskEvent) -> None:
        task = landing.task
        row = task.id
        del self.incoming[row]
        self.recorder.delivered_ms[row] = landing.time_ms
        self.queue.append(task)
        self.gateway.due = True
        self.make_due()

    def _place(self) -> Process:
        gateway, queue, queue_size, picks = self.gateway, self.queue, self.queue_size, self.picks
        while True:
            task, view = yield picks
            queue.remove(task)
            if self.queue_length == queue_size:
                gateway.with_room |= self.bit
            self.queue_length -= 1
            self.revision += 1
            gateway.due = True
            view._live.start(task)
