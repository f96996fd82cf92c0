"""When a task could start in each cluster, given what runs there and what has been sent."""

import math
from bisect import insort

from edgesim import Cluster, Gateway, Node, Task

from .demand import Demand, Offer

TOLERANCE = 1e-9


class NodePlan:
    """What is free once every task booked on the node has taken its part, and when each gives it back."""

    __slots__ = ("cpu", "disk_gb", "memory_gb", "node", "releases")

    def __init__(self, node: Node) -> None:
        self.node = node
        self.cpu, self.memory_gb, self.disk_gb = node.free_cpu, node.free_memory_gb, node.free_disk_gb
        self.releases = [(finish_ms, task.cpu, task.memory_gb, task.disk_gb) for finish_ms, task in node.finishes]

    def copy(self) -> "NodePlan":
        twin = object.__new__(NodePlan)
        twin.node, twin.releases = self.node, self.releases.copy()
        twin.cpu, twin.memory_gb, twin.disk_gb = self.cpu, self.memory_gb, self.disk_gb
        return twin

    def book(self, task: Task, finish_ms: float, now_ms: float) -> None:
        _, _, _, _, _, cpu, memory_gb, disk_gb, _, _, _ = task
        releases = self.releases
        insort(releases, (finish_ms, cpu, memory_gb, disk_gb))
        while releases and releases[0][0] <= now_ms:
            _, freed_cpu, freed_memory_gb, freed_disk_gb = releases.pop(0)
            cpu, memory_gb, disk_gb = cpu - freed_cpu, memory_gb - freed_memory_gb, disk_gb - freed_disk_gb
        self.cpu -= cpu
        self.memory_gb -= memory_gb
        self.disk_gb -= disk_gb

    def room_at(self, cpu: float, memory_gb: float, disk_gb: float) -> float:
        """When this much will be free. It may be in the past."""
        cpu, memory_gb, disk_gb = cpu - self.cpu, memory_gb - self.memory_gb, disk_gb - self.disk_gb
        time_ms = -math.inf
        for finish_ms, freed_cpu, freed_memory_gb, freed_disk_gb in self.releases:
            if cpu <= TOLERANCE and memory_gb <= TOLERANCE and disk_gb <= TOLERANCE:
                break
            time_ms, cpu, memory_gb, disk_gb = (
                finish_ms,
                cpu - freed_cpu,
                memory_gb - freed_memory_gb,
                disk_gb - freed_disk_gb,
            )
        return time_ms


Estimate = tuple[float, float, float, Offer, NodePlan, "ClusterPlan"]
"""A task in a cluster: its cost, its wait and its transfer in ms, and where it would run."""


class ClusterPlan:
    """Kept up to date through a policy's own picks, and made afresh when anything else has changed the cluster."""

    def __init__(self, cluster: Cluster, demand: Demand) -> None:
        self.cluster, self._demand = cluster, demand
        self._decision_ms = cluster.gateway.decision_ms
        self.revision, self.queue_length = -1, 0
        self.by_type: list[list[NodePlan]] = []
        self.bookings: dict[int, tuple[float, Node]] = {}
        """When and where each queued or incoming task is expected to start."""
        self.share_down = 0.0
        self.edition = 0
        """Goes up whenever an estimate could have changed other than by time passing."""

    def remake(self, now_ms: float) -> None:
        cluster, number_of = self.cluster, self._demand.number_of
        self.revision, self.queue_length, self.bookings = cluster.revision, cluster.queue_length, {}
        self.edition += 1
        self.by_type = [[] for _ in number_of]
        for node in cluster.nodes:
            if node.up:
                self.by_type[number_of[node.type]].append(NodePlan(node))
        self.share_down = 1 - sum(map(len, self.by_type)) / len(cluster.nodes)
        queued = [(now_ms, task) for task in sorted(cluster.queue, key=lambda task: task.mcycles)]
        for lands_ms, task in queued + cluster.landings:
            if estimate := self.estimate(task, self._demand.offers(task), lands_ms, 0.0, 0.0):
                self._book(task, estimate, lands_ms, now_ms)

    def estimate(
        self, task: Task, offers: list[Offer], lands_ms: float, transfer_ms: float, spent_ms: float
    ) -> Estimate | None:
        """The cheapest node for a task that lands then, or None if no node that is up could hold it."""
        _, _, _, _, _, cpu, memory_gb, disk_gb, _, _, _ = task
        by_type, least_ms, best = self.by_type, math.inf, None
        for offer in offers:
            cost_ms = offer[0]
            if cost_ms >= least_ms:
                break
            for node in by_type[offer[3]]:
                if cpu <= node.cpu and memory_gb <= node.memory_gb and disk_gb <= node.disk_gb:
                    return spent_ms + cost_ms, 0.0, transfer_ms, offer, node, self
                wait_ms = node.room_at(cpu, memory_gb, disk_gb) - lands_ms
                if wait_ms <= 0:
                    return spent_ms + cost_ms, 0.0, transfer_ms, offer, node, self
                if cost_ms + wait_ms < least_ms:
                    least_ms = cost_ms + wait_ms
                    best = spent_ms + least_ms, wait_ms, transfer_ms, offer, node, self
        return best

    def opens_in_ms(self, now_ms: float) -> float:
        """How long until a full queue has room."""
        return max(min(self.bookings.values(), key=lambda one: one[0], default=(math.inf,))[0] - now_ms, 0.0)

    def sent(self, task: Task, estimate: Estimate, now_ms: float) -> None:
        self._book(task, estimate, now_ms + (self._decision_ms + estimate[2]), now_ms)
        self.revision += 1
        self.queue_length += 1

    def started(self, task: Task, node: Node, now_ms: float) -> None:
        start_ms, booked = self.bookings.pop(task.id, (now_ms, None))
        if node.mtbf_ms is None:  # a task that comes back should not count as new demand
            self._demand.forget(task)
        if booked is node and math.isclose(start_ms, now_ms, rel_tol=1e-13):
            self.revision += 1
            self.queue_length -= 1

    def _book(self, task: Task, estimate: Estimate, lands_ms: float, now_ms: float) -> None:
        _, wait_ms, _, offer, node, _ = estimate
        self.edition += 1
        self.bookings[task.id] = lands_ms + wait_ms, node.node
        node.book(task, lands_ms + wait_ms + offer[1], now_ms)


class Plans:
    """A plan for each cluster. Call `look` at each pick of the gateway, then `estimates` for any of its tasks."""

    def __init__(self, gateway: Gateway, demand: Demand) -> None:
        self.demand, self._gateway = demand, gateway
        self.clusters = [ClusterPlan(cluster, demand) for cluster in gateway.clusters]
        self.now_ms = 0.0
        self.opens_in_ms: dict[ClusterPlan, float] = {}
        """For the clusters whose queues are full."""
        self.transfer_weight = 1.0
        self._has_bandwidths = any(cluster.bandwidth_mbps for cluster in gateway.clusters)

    def look(self) -> None:
        gateway = self._gateway
        self.now_ms = now_ms = gateway.now_ms
        self.opens_in_ms = {}
        for plan in self.clusters:
            cluster = plan.cluster
            if plan.revision != cluster.revision:
                plan.remake(now_ms)
            if plan.queue_length >= cluster.queue_size:
                self.opens_in_ms[plan] = plan.opens_in_ms(now_ms)
        if gateway.dispatch == "serial":  # everything behind a task waits for its transfer
            self.transfer_weight = gateway.queue_length + gateway.backlog_size

    def estimates(self, task: Task) -> list[Estimate]:
        """One for each cluster that could hold the task, full ones included, as declared."""
        offers, leaves_ms = self.demand.offers(task), self.now_ms + self._gateway.decision_ms
        opens_in_ms, weight, estimates = self.opens_in_ms, self.transfer_weight, []
        for plan in self.clusters:
            transfer_ms = plan.cluster.transfer_ms(task) if self._has_bandwidths else plan.cluster.latency_ms
            held_ms = opens_in_ms.get(plan, 0.0) if opens_in_ms else 0.0
            lands_ms, spent_ms = leaves_ms + held_ms + transfer_ms, held_ms + weight * transfer_ms
            if estimate := plan.estimate(task, offers, lands_ms, transfer_ms, spent_ms):
                estimates.append(estimate)
        return estimates


def wait_for(node: Node, task: Task, now_ms: float) -> float:
    """How long until the tasks now running leave room for this one."""
    return NodePlan(node).room_at(task.cpu, task.memory_gb, task.disk_gb) - now_ms
