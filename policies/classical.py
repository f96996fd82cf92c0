"""The simple rules."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, repeat
from operator import attrgetter
from typing import TypeVar

from edgesim import Cluster, Gateway, Node, Pick, Policy, Task

Option = TypeVar("Option")
SAME_SHARE = 1e-12
"""Utilisations this close are a tie, which rounding must not break."""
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
        queue = cluster.queue
        if len(queue) == 1:
            return queue[0], self._any(cluster.nodes_for(queue[0]))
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
                if length < shortest or used < least_used - SAME_SHARE:
                    best, shortest, least_used = cluster, length, used
        return task, best

    def pick_node(self, cluster: Cluster) -> Pick:
        task, _ = cluster.first_option()
        node = cluster.fastest_node_for(task)
        return (task, node) if node else None


class ShortestJobFirst(Policy):
    """The task with the least work goes where transfer and execution are shortest."""

    def __init__(self) -> None:
        self._holding: dict[int, list[list[Node]]] = {}
        """For tasks with the same `holders`: in each cluster, the nodes that could hold them, fastest first."""

    def pick_cluster(self, gateway: Gateway) -> Pick:
        for task in _shortest_first(gateway.queue):
            if clusters := gateway.clusters_for(task):
                break
        best, least_ms, mcycles = clusters[0], math.inf, task.mcycles
        holding = self._holding.get(task.holders) or self._find_holding(gateway, task)
        for cluster in clusters:
            for node in holding[cluster.index]:
                exec_ms = mcycles / node.speed_ghz
                if cluster.latency_ms + exec_ms >= least_ms:
                    break
                if node.up:
                    if (total_ms := cluster.transfer_ms(task) + exec_ms) < least_ms:
                        best, least_ms = cluster, total_ms
                    break
        return task, best

    def _find_holding(self, gateway: Gateway, task: Task) -> list[list[Node]]:
        self._holding[task.holders] = holding = [
            sorted((node for node in cluster.nodes if node.could_hold(task)), key=_speed, reverse=True)
            for cluster in gateway.clusters
        ]
        return holding

    def pick_node(self, cluster: Cluster) -> Pick:
        for task in _shortest_first(cluster.queue):
            if node := cluster.fastest_node_for(task):
                return task, node
        return None


def _shortest_first(tasks: Sequence[Task]) -> Sequence[Task]:
    return tasks if len(tasks) == 1 else sorted(tasks, key=_mcycles)
