"""What an agent is shown at each level."""

from collections.abc import Sequence
from math import log1p

from edgesim.environments.encoding import Encoder
from edgesim.simulation.task import Task
from edgesim.simulation.views import Cluster, Gateway, Node


class GatewayEncoder(Encoder[Gateway]):
    PLACE_FEATURES = ("queue", "backlog", "source")
    TARGET_FEATURES = ("queue", "utilization", "link_wait", "free_speed")

    def __init__(self, gateway: Gateway, slots: int | None) -> None:
        super().__init__(gateway, gateway.queue_size, len(gateway.clusters), slots)
        self._top_speeds: dict[int, list[float]] = {}

    def targets_of(self, place: Gateway) -> Sequence[Cluster]:
        return place.clusters

    def describe(self, place: Gateway, first: Task) -> list[float]:
        values = [log1p(place.queue_length), log1p(place.backlog_size), log1p(place.source_size)]
        for cluster in place.clusters:
            node = cluster.fastest_node_for(first)
            values += (
                log1p(cluster.queue_length),
                cluster.utilization,
                log1p(cluster.link_wait_ms) if cluster.shares_link else 0.0,
                node.speed_ghz / self.top_speed_ghz if node else 0.0,
            )
        return values

    def unhindered_ms(self, place: Gateway, task: Task) -> list[float | None]:
        if task.holders not in self._top_speeds:
            holding = [[node.speed_ghz for node in c.nodes if node.could_hold(task)] for c in place.clusters]
            self._top_speeds[task.holders] = [max(speeds, default=0.0) for speeds in holding]
        mcycles, kilobits = task.mcycles, task.input_kb * 8
        return [
            cluster.latency_ms + (kilobits / cluster.bandwidth_mbps if cluster.bandwidth_mbps else 0) + mcycles / speed
            if speed
            else None
            for cluster, speed in zip(place.clusters, self._top_speeds[task.holders], strict=True)
        ]


class ClusterEncoder(Encoder[Cluster]):
    """Every cluster is shown at the size of the largest. A node that it lacks is all zeros, as is one that is down."""

    PLACE_FEATURES = ("queue", "incoming", "global_queue")
    TARGET_FEATURES = ("speed", "cpu", "memory", "disk", "free_cpu", "free_memory", "free_disk")

    def __init__(self, gateway: Gateway, slots: int | None) -> None:
        widest = max(len(cluster.nodes) for cluster in gateway.clusters)
        super().__init__(gateway, gateway.clusters[0].queue_size, widest, slots)

    def targets_of(self, place: Cluster) -> Sequence[Node]:
        return place.nodes

    def describe(self, place: Cluster, first: Task) -> list[float]:
        incoming, nothing = len(place.incoming), (0.0,) * len(self.TARGET_FEATURES)
        values = [log1p(place.queue_length - incoming), log1p(incoming), log1p(place.gateway.queue_length)]
        cpu, memory_gb, disk_gb = self.most_cpu, self.most_memory_gb, self.most_disk_gb
        for node in place.nodes:
            if node.up:
                values += (node.speed_ghz / self.top_speed_ghz, node.cpu / cpu, node.memory_gb / memory_gb)
                values += (node.disk_gb / disk_gb, node.free_cpu / cpu)
                values += (node.free_memory_gb / memory_gb, node.free_disk_gb / disk_gb)
            else:
                values += nothing
        values += nothing * (self.targets - len(place.nodes))
        return values

    def unhindered_ms(self, place: Cluster, task: Task) -> list[float | None]:
        times_ms = [task.mcycles / node.speed_ghz if node.could_hold(task) else None for node in place.nodes]
        return times_ms + [None] * (self.targets - len(times_ms))
