"""Earliest finish, at a price on scarce capacity."""

import math
from collections.abc import Sequence
from operator import itemgetter

from edgesim import Cluster, Gateway, Node, Pick, Policy, Task

from .demand import Demand
from .holds import Holds, must_send
from .plans import Estimate, Plans, wait_for
from .shortlist import smallest_first

_cost = itemgetter(0)


class EarliestFinish(Policy):
    """The task with the least work goes where it ends first, with a price on the nodes that large tasks need.

    `price` scales that price. The gateway holds a task that would wait in its best cluster for longer than
    `patience` typical execution times. A cluster counts a wait for a better node `wait_weight` times.
    """

    _holds: Holds

    def __init__(self, price: float = 3.0, patience: float = 0.8, wait_weight: float = 5.0) -> None:
        if not all(0 <= value < math.inf for value in (price, patience, wait_weight)):
            raise ValueError("price, patience and wait_weight must be 0 or more.")
        self._price, self._patience, self._wait_weight = price, patience, wait_weight
        self._plans: Plans | None = None

    def _start(self, gateway: Gateway) -> Plans:
        self._plans = Plans(gateway, Demand(gateway, self._price))
        self._holds = Holds(self._plans, self._patience)
        return self._plans

    def pick_cluster(self, gateway: Gateway) -> Pick:
        plans = self._plans or self._start(gateway)
        plans.look()
        holds, tasks = self._holds, smallest_first(gateway.queue, gateway.clusters_for)
        for task in holds.not_held(tasks):
            estimate = min(plans.estimates(task), key=_cost)
            if holds.is_open(estimate):
                break
            holds.hold(task, estimate)
        else:
            if not must_send(gateway):
                return holds.wait(tasks)
            task, estimate = _least_loss(tasks, plans)
        holds.send(task, estimate)
        return task, estimate[5].cluster

    def pick_node(self, cluster: Cluster) -> Pick:
        plans = self._plans or self._start(cluster.gateway)
        plan, now_ms = plans.clusters[cluster.index], cluster.now_ms
        for task in smallest_first(cluster.queue, cluster.nodes_for):
            start_ms, booked = plan.bookings.get(task.id, (None, None))
            as_planned = booked and start_ms == now_ms and booked.fits(task)
            if node := booked if as_planned else self._node_to_start_on(task, cluster, plans):
                plan.started(task, node, now_ms)
                return task, node
        return None

    def _node_to_start_on(self, task: Task, cluster: Cluster, plans: Plans) -> Node | None:
        """The cheapest where it fits now, or None if it is better off waiting for another."""
        demand, fitting = plans.demand, cluster.nodes_for(task)
        booking = plans.clusters[cluster.index].bookings.get(task.id)
        if booking and booking[1] in fitting:
            fitting.insert(0, booking[1])
        cheaper: dict[str, float] = {}
        for cost_ms, _, _, kind in demand.offers(task):
            name = demand.types[kind].type
            for node in fitting:
                if node.type == name:
                    busy = [other for other in cluster.nodes if other.type in cheaper and other.up]
                    waits = (
                        cheaper[one.type] + self._wait_weight * wait_for(one, task, cluster.now_ms) for one in busy
                    )
                    return node if min(waits, default=math.inf) >= cost_ms else None
            cheaper[name] = cost_ms
        return None


def _least_loss(tasks: Sequence[Task], plans: Plans) -> tuple[Task, Estimate]:
    """The option that costs least beyond its task's best."""
    losses = []
    for task in tasks:
        estimates = plans.estimates(task)
        least_ms = min(estimates, key=_cost)[0]
        losses += [(one[0] - least_ms, task, one) for one in estimates if one[5] not in plans.opens_in_ms]
    return min(losses, key=_cost)[1:]
