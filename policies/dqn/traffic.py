"""How busy the gateway has lately kept each cluster's queue and each of its types of node."""

from collections import Counter

from edgesim import Gateway

from ..demand import Demand, Offer

GROWTH = 1 + 1 / 100
"""Each task counts this much more than the one before, so the figures look back about a hundred tasks."""


class Traffic:
    def __init__(self, gateway: Gateway, demand: Demand) -> None:
        self._demand, self._last_ms = demand, gateway.now_ms
        self._sizes = []
        for cluster in gateway.clusters:
            counts = Counter(node.type for node in cluster.nodes)
            self._sizes.append([*(counts[name] for name in demand.number_of), cluster.queue_size])
        self.taken_ms = [[0.0] * len(sizes) for sizes in self._sizes]
        """For each cluster, by type of node and lastly for its queue. Times `per_ms`, it is the share in use."""
        self.per_ms = 0.0
        self._weight, self._span_ms = 1.0, 0.0

    def sent(self, cluster: int, offer: Offer, in_queue_ms: float, now_ms: float) -> None:
        _, exec_ms, share, kind = offer
        weight, taken_ms, sizes = self._weight, self.taken_ms[cluster], self._sizes[cluster]
        taken_ms[kind] += weight * share * exec_ms / sizes[kind]
        taken_ms[-1] += weight * in_queue_ms / sizes[-1]
        self._span_ms += weight * (now_ms - self._last_ms)
        self.per_ms = 1 / (self._span_ms + weight * self._demand.unit_ms)
        self._last_ms, self._weight = now_ms, weight * GROWTH
        if weight > 1e30:
            self.taken_ms = [[one / weight for one in cluster_ms] for cluster_ms in self.taken_ms]
            self._span_ms, self.per_ms, self._weight = self._span_ms / weight, self.per_ms * weight, GROWTH
