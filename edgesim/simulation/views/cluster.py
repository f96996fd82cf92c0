"""A cluster as policies see it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import repeat
from typing import TYPE_CHECKING, Self

from edgesim.simulation.task import Task
from edgesim.simulation.views.node import Node
from edgesim.workload.fit import TOLERANCE

if TYPE_CHECKING:
    from edgesim.simulation.cluster import LiveCluster
    from edgesim.simulation.views.gateway import Gateway


@dataclass(frozen=True, slots=True, eq=False)
class Cluster:
    name: str
    index: int
    """Its position in the gateway's `clusters`."""
    latency_ms: float
    bandwidth_mbps: float | None
    shares_link: bool
    """Whether tasks queue for its link."""
    queue_size: float
    """How many tasks its queue holds; infinite if there is no limit."""
    nodes: tuple[Node, ...] = field(repr=False)
    _live: "LiveCluster" = field(repr=False)

    @classmethod
    def of(cls, live: "LiveCluster") -> Self:
        spec, nodes = live.spec, tuple(node.view for node in live.nodes)
        link = spec.latency_ms, spec.bandwidth_mbps, live.shares_link
        return cls(spec.name, live.position, *link, live.queue_size, nodes, live)

    @property
    def now_ms(self) -> float:
        return self._live.clock._now

    @property
    def queue(self) -> tuple[Task, ...]:
        """In order of landing."""
        return tuple(self._live.queue)

    @property
    def incoming(self) -> tuple[Task, ...]:
        """The tasks on their way here, in order of picking."""
        return tuple([landing.task for landing in self._live.incoming.values()])

    @property
    def landings(self) -> list[tuple[float, Task]]:
        """When each incoming task will land, soonest first."""
        return sorted([(landing.time_ms, landing.task) for landing in self._live.incoming.values()])

    @property
    def queue_length(self) -> int:
        """The tasks that take up room in its queue, those on their way included."""
        return self._live.queue_length

    @property
    def has_room(self) -> bool:
        return self._live.queue_length < self.queue_size

    @property
    def is_active(self) -> bool:
        """Whether a task is running here or on its way, so that a wait is sure to end."""
        live = self._live
        return bool(live.incoming or live.utilization) or any(node.running for node in live.nodes)

    @property
    def utilization(self) -> float:
        """The mean of its nodes' `utilization`."""
        return self._live.utilization

    @property
    def link_wait_ms(self) -> float:
        """How long the bytes of a task picked now would wait for a shared link."""
        live = self._live
        return max(live.link_free_ms - (live.clock._now + live.gateway.decision_ms), 0.0)

    @property
    def revision(self) -> int:
        """Goes up by one when a task is sent here or starts here, and when nodes go down or up.

        All else, landings and finishes, can be foreseen, so a plan holds for as long as this stays the same.
        """
        return self._live.revision

    @property
    def gateway(self) -> "Gateway":
        return self._live.gateway.view

    def transfer_ms(self, task: Task) -> float:
        """Latency, sending and any wait for the link, if the task were picked now. The decision time is extra."""
        live = self._live
        unhindered_ms = live.latency_ms + task.input_kb * 8 / live.bandwidth_mbps
        return unhindered_ms + self.link_wait_ms if live.shares_link else unhindered_ms

    def could_hold(self, task: Task) -> bool:
        """Whether a node that is up could hold the task."""
        return task.holders & self._live.types_up != 0

    def nodes_for(self, task: Task) -> list[Node]:
        """The nodes where the task fits now, as declared."""
        _, _, _, _, _, cpu, memory_gb, disk_gb, _, _, holders = task
        cpu, memory_gb, disk_gb = cpu - TOLERANCE, memory_gb - TOLERANCE, disk_gb - TOLERANCE
        nodes = []
        for node in self._live.as_declared[holders]:
            if cpu <= node.free_cpu and memory_gb <= node.free_memory_gb and disk_gb <= node.free_disk_gb:
                nodes.append(node.view)
        return nodes

    def fastest_node_for(self, task: Task) -> Node | None:
        """The fastest of `nodes_for(task)`, and of equals the first declared."""
        live = self._live
        option = live.first_fit((task,), live.fastest_first)
        return option[1] if option else None

    def options(self) -> list[tuple[Task, Node]]:
        """Every pair that may be picked: tasks in order of landing, and each one's nodes as declared."""
        options: list[tuple[Task, Node]] = []
        for task in self._live.queue:
            options += zip(repeat(task), self.nodes_for(task))
        return options

    def options_by_task(self) -> Iterator[tuple[Task, list[Node]]]:
        """Each task that has an option, with its nodes, found as they are asked for. Use it up within the pick."""
        return ((task, nodes) for task in self._live.queue if (nodes := self.nodes_for(task)))

    def first_option(self) -> tuple[Task, Node]:
        """`options()[0]`, at no cost for the cluster that is being asked."""
        return self._live.first_option or self.options()[0]
