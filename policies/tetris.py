"""Multi-resource packing, after Grandl et al., 2014."""

from collections.abc import Sequence
from typing import TypeVar

from edgesim import Cluster, Gateway, Node, Pick, Policy, Task

from .shortlist import oldest

Target = TypeVar("Target", Cluster, Node)


class Tetris(Policy):
    """The pair whose needs line up best with what is free, traded against the task's size.

    At a `size_weight` of 1, both count the same on average; at 0, only the packing counts.
    """

    def __init__(self, size_weight: float = 1.0) -> None:
        self._size_weight = size_weight

    def pick_cluster(self, gateway: Gateway) -> Pick:
        tasks = oldest(gateway.queue, gateway.clusters_for)
        return self._best([(_promise(task, one), task, one) for task in tasks for one in gateway.clusters_for(task)])

    def pick_node(self, cluster: Cluster) -> Pick:
        tasks = oldest(cluster.queue, cluster.nodes_for)
        return self._best([(_alignment(task, node), task, node) for task in tasks for node in cluster.nodes_for(task)])

    def _best(self, pairs: Sequence[tuple[float, Task, Target]]) -> tuple[Task, Target]:
        mcycles = sum([task.mcycles for _, task, _ in pairs])
        per_mcycle = mcycles and self._size_weight * sum([abs(alignment) for alignment, _, _ in pairs]) / mcycles
        _, task, target = max(pairs, key=lambda pair: pair[0] - per_mcycle * pair[1].mcycles)
        return task, target


def _promise(task: Task, cluster: Cluster) -> float:
    """The alignment with the cluster's best node, shared with the tasks ahead, which may take that node first."""
    nodes = cluster.nodes_for(task)
    if not nodes:
        return -cluster.queue_length
    return max([_alignment(task, node) for node in nodes]) / (1 + cluster.queue_length)


def _alignment(task: Task, node: Node) -> float:
    """The dot product of the needs and what is free, both as shares of the node."""
    return (
        (node.cpu and task.cpu * node.free_cpu / node.cpu**2)
        + (node.memory_gb and task.memory_gb * node.free_memory_gb / node.memory_gb**2)
        + (node.disk_gb and task.disk_gb * node.free_disk_gb / node.disk_gb**2)
    )
