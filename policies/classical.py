"""The simple rules."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, repeat
from operator import attrgetter
from typing import TypeVar

from edgesim import Cluster, Gateway, Node, Pick, Policy, Task

Option = TypeVar("Option")
_speed, _mcycles = attrgetter("speed_ghz"), attrgetter("mcycles")


class Random(Policy):
    """Any option, each as likely as the next."""

    @cached_property
    def _fractions(self) -> Iterator[float]:
        # One draw costs NumPy as much as hundreds do.
        return chain.from_iterable(self.rng.random(size).tolist() for size in repeat(512))

    def _any(self, options: Sequence[Option]) -> Option:
        return options[int(next(self._fractions) * len(options))]

    def pick_cluster(self, gateway: Gateway) -> Pick:
        queue = gateway.queue
        if len(queue) == 1:
            return queue[0], self._any(gateway.clusters_for(queue[0]))
        return self._any(gateway.options())

    def pick_node(self, cluster: Cluster) -> Pick:
        return self._any(cluster.options())


class RoundRobin(Policy):
    """The oldest task goes to the next cluster in turn, and there to the first node where it fits."""

    _next = 0

    def pick_cluster(self, gateway: Gateway) -> Pick:
        pick = gateway.first_option(self._next)
        self._next = pick[1].index + 1
        return pick


class LeastQueue(Policy):
    """The paper's rule: the oldest task goes to the shortest queue, and there to the fastest node."""

    def pick_cluster(self, gateway: Gateway) -> Pick:
        task, best = gateway.first_option()
        shortest, least_used = math.inf, math.inf
        for cluster in gateway.clusters_for(task):
            length = cluster.queue_length
            if length <= shortest:
                used = cluster.utilization
                if length < shortest or used < least_used:
                    best, shortest, least_used = cluster, length, used
        return task, best

    def pick_node(self, cluster: Cluster) -> Pick:
        task, _ = cluster.first_option()
        return task, max(cluster.nodes_for(task), key=_speed)


class ShortestJobFirst(Policy):
    """The task with the least work goes where transfer and execution are shortest."""

    def __init__(self) -> None:
        self._top_speeds: dict[int, list[float]] = {}

    def pick_cluster(self, gateway: Gateway) -> Pick:
        for task in sorted(gateway.queue, key=_mcycles):
            if clusters := gateway.clusters_for(task):
                break
        best, least_ms, mcycles = clusters[0], math.inf, task.mcycles
        top_speeds = self._top_speeds.get(task.holders) or self._find_top_speeds(gateway, task)
        for cluster in clusters:
            exec_ms = mcycles / top_speeds[cluster.index]
            if cluster.latency_ms + exec_ms < least_ms and (total_ms := cluster.transfer_ms(task) + exec_ms) < least_ms:
                best, least_ms = cluster, total_ms
        return task, best

    def _find_top_speeds(self, gateway: Gateway, task: Task) -> list[float]:
        """In each cluster, the speed of the fastest node that could hold such a task."""
        holding: list[list[Node]] = [[node for node in c.nodes if node.could_hold(task)] for c in gateway.clusters]
        self._top_speeds[task.holders] = speeds = [max(map(_speed, nodes), default=0.0) for nodes in holding]
        return speeds

    def pick_node(self, cluster: Cluster) -> Pick:
        for task in sorted(cluster.queue, key=_mcycles):
            if nodes := cluster.nodes_for(task):
                break
        return task, max(nodes, key=_speed)
