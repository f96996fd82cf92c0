"""The gateway: its global queue, and sending a picked task over a cluster's link."""

import math
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from operator import attrgetter

from edgesim.simulation.clock import Alarm, Clock, Mailbox, Process
from edgesim.simulation.cluster import LiveCluster
from edgesim.simulation.node import Kind
from edgesim.simulation.outcome import Recorder
from edgesim.simulation.queues import new_queue
from edgesim.simulation.source import Source
from edgesim.simulation.task import Task
from edgesim.simulation.views import Cluster, Gateway


class Reach(dict[int, int]):
    """From a task's `holders` to the clusters with a node up that could hold it, a bit for each."""

    def __init__(self, clusters: list[LiveCluster]) -> None:
        self._clusters = clusters

    def __missing__(self, holders: int) -> int:
        self[holders] = bits = sum(cluster.bit for cluster in self._clusters if cluster.types_up & holders)
        return bits


class LiveGateway:
    def __init__(self, clock: Clock, recorder: Recorder, tasks: Iterator[Task]) -> None:
        scenario = recorder.outcome.scenario
        self.clock = clock
        self.queue, self.heads = new_queue(scenario.queues.global_, attrgetter("holders"), by_age=True)
        self.queue_size = scenario.queues.global_ or math.inf
        self.decision_ms = float(scenario.gateway.decision_ms)
        self.serial = scenario.gateway.dispatch == "serial"
        self.due = False
        self.busy = False
        self.timer: Alarm | None = None
        self.first_task: Task | None = None
        """The oldest task with an option. Only while it is being asked, as is `offered`."""
        self.offered: tuple[Task, Cluster] | None = None
        """What `first_option` last returned, which needs no checking."""
        self.due_clusters: list[int] = []
        """A heap of positions, so that they are asked as declared."""
        self.clusters: list[LiveCluster] = []
        self.kind_of = cache(partial(Kind.of, recorder.outcome.system))
        first_node = 0
        for position, spec in enumerate(recorder.outcome.system.clusters):
            self.clusters.append(LiveCluster(self, recorder, position, first_node))
            first_node += len(spec.nodes)
        self.reach = Reach(self.clusters)
        self.with_room = (1 << len(self.clusters)) - 1
        self.views_of = lru_cache(maxsize=4096)(self._views_of)
        self.source = Source(self, recorder, tasks)
        self.picks = Mailbox(clock)
        self.view = Gateway.of(self)
        clock.process(self._dispatch(recorder))

    def _views_of(self, bits: int) -> tuple[Cluster, ...]:
        return tuple([cluster.view for cluster in self.clusters if cluster.bit & bits])

    def oldest_with_option(self) -> Task | None:
        with_room = self.with_room
        if with_room:
            reach = self.reach
            for task in self.heads:
                if reach[task.holders] & with_room:
                    return task
        return None

    def make_due(self) -> None:
        self.due = True

    def _dispatch(self, recorder: Recorder) -> Process:
        clock, queue, queue_size, picks, source = self.clock, self.queue, self.queue_size, self.picks, self.source
        decision_ms, serial = self.decision_ms, self.serial
        alarm = Alarm(clock)
        while True:
            task, view = yield picks
            recorder.dispatched_ms[task.id] = now_ms = clock._now
            lands_ms = view._live.send(task, now_ms, decision_ms)
            was_full = len(queue) >= queue_size
            queue.remove(task)
            if was_full:
                source.move_up()
            if serial or decision_ms:
                self.busy = True
                yield alarm.at(lands_ms if serial else now_ms + decision_ms)
                self.busy = False
                self.due = True
