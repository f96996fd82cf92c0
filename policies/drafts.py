"""Trial schedules: several tasks placed one after another, on copies of the nodes' plans."""

import heapq
import math
from bisect import insort
from collections.abc import Sequence
from typing import NamedTuple

from edgesim import Gateway, Task

from .demand import Offer
from .plans import NodePlan


class Place(NamedTuple):
    """Alike nodes of one cluster, as they are to one task."""

    cost_ms: float
    """With no wait."""
    transfer_ms: float
    link_ms: float
    """How long the task would keep others off the link."""
    cluster: int
    offer: Offer
    nodes: Sequence[NodePlan]


class Request(NamedTuple):
    task: Task
    places: list[Place]
    """Cheapest first."""


class Booking(NamedTuple):
    late: bool
    cost_ms: float
    wait_ms: float
    """For room in the cluster's queue, on its link and on the node."""
    start_ms: float
    task: Task
    place: Place
    node: NodePlan


class Draft:
    """Without a gateway, it is for tasks that have already been sent."""

    def __init__(
        self,
        now_ms: float,
        wait_weight: float,
        gateway: Gateway | None = None,
        slots: dict[int, list[float]] | None = None,
    ) -> None:
        self._now_ms = self._gateway_free_ms = now_ms
        self._wait_weight, self._gateway = wait_weight, gateway
        self._decision_ms = gateway.decision_ms if gateway else 0.0
        self._serial = gateway is not None and gateway.dispatch == "serial"
        self._first_slots = slots or {}
        self._slots = self._first_slots.copy()
        self._link_ms: dict[int, float] = {}
        self._copies: dict[NodePlan, NodePlan] = {}

    def blank(self) -> "Draft":
        return Draft(self._now_ms, self._wait_weight, self._gateway, self._first_slots)

    def cheapest(self, task: Task, places: Sequence[Place], due_ms: float = math.inf) -> Booking:
        """Among the places where the task would finish by `due_ms`, if there are any."""
        _, _, _, _, _, cpu, memory_gb, disk_gb, _, _, _ = task
        copies, slots, link_ms, free_ms = self._copies, self._slots, self._link_ms, self._gateway_free_ms
        best_late, least_ms, best = True, math.inf, None
        for place in places:
            cost_ms, transfer_ms, _, cluster, offer, nodes = place
            if cost_ms >= least_ms and not best_late:
                break
            held_ms = link_ms.get(cluster, 0.0) if link_ms else 0.0
            if cluster in slots and slots[cluster][0] - free_ms > held_ms:
                held_ms = slots[cluster][0] - free_ms
            lands_ms = free_ms + self._decision_ms + transfer_ms
            soonest_ms = lands_ms + held_ms
            for node in nodes:
                start_ms = copies.get(node, node).room_at(cpu, memory_gb, disk_gb)
                if at_once := start_ms <= soonest_ms:
                    start_ms = soonest_ms
                late, total_ms = start_ms + offer[1] > due_ms, cost_ms + self._wait_weight * (start_ms - lands_ms)
                if late < best_late or (late == best_late and total_ms < least_ms):
                    best_late, least_ms, best = late, total_ms, (start_ms - lands_ms, start_ms, task, place, node)
                if at_once:
                    break
        assert best
        return Booking(best_late, least_ms, *best)

    def book(self, booking: Booking) -> Booking:
        _, _, _, start_ms, task, (_, transfer_ms, link_ms, cluster, offer, _), node = booking
        if node not in self._copies:
            self._copies[node] = node.copy()
        self._copies[node].book(task, start_ms + offer[1], self._now_ms)
        if cluster in self._slots:
            self._slots[cluster] = slots = self._slots[cluster][1:]
            insort(slots, start_ms)
        if self._serial:
            self._gateway_free_ms += transfer_ms
        elif link_ms > self._decision_ms:
            self._link_ms[cluster] = self._link_ms.get(cluster, 0.0) + link_ms - self._decision_ms
        self._gateway_free_ms += self._decision_ms
        return booking

    def shortlist(self, request: Request, most_places: int, most_nodes: int) -> Request:
        """With only the places, and the nodes in each, that are best for the task now."""
        task = request.task

        def room_at(node: NodePlan) -> float:
            return node.room_at(task.cpu, task.memory_gb, task.disk_gb)

        places = heapq.nsmallest(most_places, request.places, key=lambda place: self.cheapest(task, [place]).cost_ms)
        places.sort(key=lambda place: place.cost_ms)
        return Request(task, [one._replace(nodes=heapq.nsmallest(most_nodes, one.nodes, room_at)) for one in places])
