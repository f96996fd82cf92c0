"""The gateway as policies see it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import repeat
from operator import attrgetter, index
from typing import TYPE_CHECKING, Self, SupportsIndex

from edgesim.simulation.task import Task
from edgesim.simulation.views.cluster import Cluster

if TYPE_CHECKING:
    from edgesim.simulation.gateway import LiveGateway

_is_active = attrgetter("is_active")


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
