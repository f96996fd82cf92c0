"""Where queued tasks could go, as a draft needs to know it."""

import math
from collections.abc import Iterable
from operator import itemgetter

from edgesim import Cluster, Task

from .demand import Demand
from .drafts import Place, Request
from .plans import NodePlan, Plans


def requests_at_gateway(tasks: Iterable[Task], plans: Plans) -> list[Request]:
    """Full clusters count too, unless all that they have queued waits for nodes that are down."""
    clusters = [
        (plan.cluster, plan.by_type, plan.cluster.bandwidth_mbps if plan.cluster.shares_link else None)
        for plan in plans.clusters
        if plan.bookings or plan.cluster.has_room
    ]
    requests = []
    for task in tasks:
        offers, places = plans.demand.offers(task), []
        for cluster, by_type, shared_mbps in clusters:
            transfer_ms, link_ms = cluster.transfer_ms(task), task.input_kb * 8 / shared_mbps if shared_mbps else 0.0
            spent_ms = plans.transfer_weight * transfer_ms
            for offer in offers:
                if nodes := by_type[offer[3]]:
                    places.append((spent_ms + offer[0], transfer_ms, link_ms, cluster.index, offer, nodes))
        if places:
            requests.append(Request(task, [tuple.__new__(Place, place) for place in sorted(places, key=itemgetter(0))]))
    return requests


def requests_at_cluster(tasks: Iterable[Task], cluster: Cluster, demand: Demand) -> list[Request]:
    by_type: list[list[NodePlan]] = [[] for _ in demand.types]
    for node in cluster.nodes:
        if node.up:
            by_type[demand.number_of[node.type]].append(NodePlan(node))
    requests = []
    for task in tasks:
        offers = [offer for offer in demand.offers(task) if by_type[offer[3]]]
        if places := [Place(offer[0], 0.0, 0.0, cluster.index, offer, by_type[offer[3]]) for offer in offers]:
            requests.append(Request(task, places))
    return requests


def queue_slots(plans: Plans, tasks: int) -> dict[int, list[float]]:
    """For the clusters that so many tasks could fill: when each slot of the queue is free, soonest first."""
    return {
        index: [-math.inf] * int(free) + sorted([start_ms for start_ms, _ in plan.bookings.values()])
        for index, plan in enumerate(plans.clusters)
        if (free := plan.cluster.queue_size - plan.queue_length) < tasks
    }
