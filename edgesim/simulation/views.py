"""What policies see: read-only windows on the running simulation. Each stays the same object through a run."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import repeat
from operator import attrgetter, index
from typing import TYPE_CHECKING, Self, SupportsIndex

from edgesim.simulation.task import Task
from edgesim.workload.fit import TOLERANCE

if TYPE_CHECKING:
    from edgesim.simulation.cluster import LiveCluster
    from edgesim.simulation.gateway import LiveGateway
    from edgesim.simulation.node import LiveNode

_is_active = attrgetter("is_active")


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
        for node in self._live.nodes:
            if (
                cpu <= node.free_cpu
                and memory_gb <= node.free_memory_gb
                and disk_gb <= node.free_disk_gb
                and holders & node.type_if_up
            ):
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


@dataclass(frozen=True, slots=True, eq=False)
class Gateway:
    decision_ms: float
    dispatch: str
    """`pipelined` or `serial`."""
    queue_size: float
    """How many tasks the global queue holds; infinite if there is no limit."""
    clusters: tuple[Cluster, ...] = field(repr=False)
    _live: "LiveGateway" = field(repr=False)

    @classmethod
    def of(cls, live: "LiveGateway") -> Self:
        clusters = tuple(cluster.view for cluster in live.clusters)
        return cls(live.decision_ms, "serial" if live.serial else "pipelined", live.queue_size, clusters, live)

    @property
    def now_ms(self) -> float:
        return self._live.clock._now

    @property
    def queue(self) -> tuple[Task, ...]:
        """The global queue, oldest first."""
        return tuple(self._live.queue)

    @property
    def queue_length(self) -> int:
        return len(self._live.queue)

    @property
    def backlog(self) -> tuple[Task, ...]:
        """The tasks that enter the global queue next. They cannot be picked yet."""
        return tuple(self._live.source.backlog)

    @property
    def backlog_size(self) -> int:
        """How many tasks are in the backlog."""
        return len(self._live.source.backlog)

    @property
    def source_size(self) -> int:
        """How many tasks have arrived and wait outside a full backlog."""
        return self._live.source.size

    @property
    def is_active(self) -> bool:
        """Whether a task is running or on its way anywhere, so that a wait is sure to end."""
        return any(map(_is_active, self.clusters))

    def clusters_for(self, task: Task) -> tuple[Cluster, ...]:
        """The clusters that have room and could hold the task, as declared."""
        live = self._live
        return live.views_of(live.reach[task.holders] & live.with_room)

    def options(self) -> list[tuple[Task, Cluster]]:
        """Every pair that may be picked: tasks in queue order, and each one's clusters as declared."""
        options: list[tuple[Task, Cluster]] = []
        for task in self._live.queue:
            options += zip(repeat(task), self.clusters_for(task))
        return options

    def options_by_task(self) -> Iterator[tuple[Task, tuple[Cluster, ...]]]:
        """Each task that has an option, with its clusters, found as they are asked for. Use it up within the pick."""
        live = self._live
        reach, with_room, views_of = live.reach, live.with_room, live.views_of
        return ((task, views_of(bits)) for task in live.queue if (bits := reach[task.holders] & with_room))

    def first_option(self, start: SupportsIndex = 0) -> tuple[Task, Cluster]:
        """The first task with an option, and its first cluster from position `start` on, wrapping round.

        While the gateway is being asked, its cost does not grow with the system.
        """
        live = self._live
        task = live.first_task or self.options()[0][0]
        bits = live.reach[task.holders] & live.with_room
        start = index(start)
        bits = bits >> start << start or bits
        live.offered = option = task, self.clusters[(bits & -bits).bit_length() - 1]
        return option
