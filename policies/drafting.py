"""Policies that draft a schedule of all the tasks in a queue, and carry out the part of it that is due."""

import math
from collections.abc import Iterable, Sequence
from operator import itemgetter

from edgesim import Cluster, Gateway, Node, Pick, Policy, Task, Wait

from .demand import Demand
from .drafts import Booking, Draft, Request
from .holds import must_send
from .places import queue_slots, requests_at_cluster, requests_at_gateway
from .plans import ClusterPlan, Plans


class Drafting(Policy):
    """A subclass says in which order the tasks choose their places.

    A place costs the transfer, the execution as `earliest-finish` prices it, and `wait_weight` times the wait. The
    gateway holds a task that would wait for longer than `patience` typical execution times.
    """

    def __init__(self, price: float = 6.0, patience: float = 0.25, wait_weight: float = 12.0) -> None:
        if not all(0 <= value < math.inf for value in (price, patience, wait_weight)):
            raise ValueError("price, patience and wait_weight must be 0 or more.")
        self._price, self._patience, self._wait_weight = price, patience, wait_weight
        self._plans: Plans | None = None
        self._held_while: object = None
        self._held_until_ms = 0.0

    def window(self, queue: Sequence[Task], now_ms: float) -> Sequence[Task]:
        """The part of a queue to draft, so that a long one costs no more."""
        raise NotImplementedError

    def schedule(self, requests: list[Request], draft: Draft, where: Gateway | Cluster) -> Iterable[Booking]:
        """A booking for every request, those that matter most first."""
        raise NotImplementedError

    def due_ms(self, task: Task) -> float:
        """When the task should be finished."""
        return math.inf

    def pick_cluster(self, gateway: Gateway) -> Pick:
        plans, now_ms, tasks = self._plans_of(gateway), gateway.now_ms, self._tasks(gateway)
        state = tasks, [cluster.revision for cluster in gateway.clusters]
        if state == self._held_while and now_ms < self._held_until_ms and not must_send(gateway):
            return None
        plans.look()
        requests = requests_at_gateway(tasks, plans)
        draft = Draft(now_ms, self._wait_weight, gateway, queue_slots(plans, len(tasks)))
        patience_ms, hold_ms, held = self._patience * plans.demand.unit_ms, math.inf, []
        for booking in self.schedule(requests, draft, gateway):
            if gateway.clusters[booking.place.cluster].has_room:
                if booking.wait_ms <= patience_ms:
                    return self._send(booking, gateway)
                hold_ms = min(hold_ms, booking.wait_ms - patience_ms / 2)
            held.append(booking.task)
        if must_send(gateway):
            in_order = sorted(requests, key=lambda request: held.index(request.task))
            return self._send(self._least_loss(in_order, draft.blank(), gateway), gateway)
        self._held_while, self._held_until_ms = state, now_ms + hold_ms
        return Wait(hold_ms) if now_ms < self._held_until_ms < math.inf else None

    def pick_node(self, cluster: Cluster) -> Pick:
        plans, tasks = self._plans_of(cluster.gateway), self._tasks(cluster)
        plan = plans.clusters[cluster.index]
        if pick := _as_booked(tasks, plan) or self._as_drafted(tasks, cluster, plans.demand):
            plan.started(*pick, cluster.now_ms)
            return pick
        return None if cluster.is_active else cluster.first_option()

    def _plans_of(self, gateway: Gateway) -> Plans:
        self._plans = self._plans or Plans(gateway, Demand(gateway, self._price))
        return self._plans

    def _tasks(self, where: Gateway | Cluster) -> list[Task]:
        tasks, with_option = self.window(where.queue, where.now_ms), where.first_option()[0]
        return [*tasks] if with_option in tasks else [*tasks, with_option]

    def _least_loss(self, requests: list[Request], draft: Draft, gateway: Gateway) -> Booking:
        """The option that is least worse than its task's best place."""
        losses = []
        for task, places in requests:
            if with_room := [place for place in places if gateway.clusters[place.cluster].has_room]:
                best, option = (draft.cheapest(task, among, self.due_ms(task)) for among in (places, with_room))
                losses.append(((option.late > best.late, option.cost_ms - best.cost_ms), option))
        return min(losses, key=itemgetter(0))[1]

    def _send(self, booking: Booking, gateway: Gateway) -> Pick:
        task, place, node = booking.task, booking.place, booking.node
        plan = self._plans_of(gateway).clusters[place.cluster]
        lands_ms = gateway.now_ms + (gateway.decision_ms + place.transfer_ms)
        wait_ms = max(node.room_at(task.cpu, task.memory_gb, task.disk_gb) - lands_ms, 0.0)
        plan.sent(task, (booking.cost_ms, wait_ms, place.transfer_ms, place.offer, node, plan), gateway.now_ms)
        return task, plan.cluster

    def _as_drafted(self, tasks: list[Task], cluster: Cluster, demand: Demand) -> tuple[Task, Node] | None:
        requests = requests_at_cluster(tasks, cluster, demand)
        for booking in self.schedule(requests, Draft(cluster.now_ms, self._wait_weight), cluster):
            if not booking.wait_ms and booking.node.node.fits(booking.task):
                return booking.task, booking.node.node
        return None


def _as_booked(tasks: list[Task], plan: ClusterPlan) -> tuple[Task, Node] | None:
    """A task alone in its queue keeps the node that the gateway chose with the other tasks in view."""
    start_ms, node = plan.bookings.get(tasks[0].id, (0.0, None))
    if len(tasks) == 1 and node and math.isclose(start_ms, plan.cluster.now_ms, rel_tol=1e-13) and node.fits(tasks[0]):
        return tasks[0], node
    return None
