"""The delay that a task causes to others, measured after the fact.

When a task starts later or on a worse node than it could have, its loss is laid on the places that were taken: the
nodes of one type in a cluster, or a cluster's queue. The tasks that held those places share the charge, and one
that is charged for waiting in a queue passes that on in turn.
"""

from collections import Counter, defaultdict

from edgesim import Cluster, Task

from ..demand import Offer
from ..shortlist import MOST_TASKS
from .outlook import Choice, Outlook, Row

Place = tuple[int, int]
"""A cluster's position, and a type's number or `QUEUE`."""
QUEUE = -1
GLOBAL_QUEUE = (-1, QUEUE)
MOST_UNITS = 1
"""The most time in front of the global queue that counts, in typical execution times."""


class Hindrance:
    def __init__(self, outlook: Outlook) -> None:
        self._outlook = outlook
        clusters, number_of = outlook.gateway.clusters, outlook.demand.number_of
        self._sizes: dict[Place, float] = dict(
            Counter((cluster.index, number_of[node.type]) for cluster in clusters for node in cluster.nodes)
        )
        self._sizes.update({(cluster.index, QUEUE): cluster.queue_size for cluster in clusters})
        self._charged: defaultdict[Place, float] = defaultdict(float)
        """For each place, the sum so far of the losses laid on one node or one slot of it."""
        self._missed: dict[int, tuple[float, dict[Place, float]]] = {}
        """For a task, since when it has waited, and what the places that were taken would have cost it."""
        self._holding: dict[int, tuple[Place, float, float]] = {}
        self._owed: dict[int, float] = {}
        self._is_prompt = outlook.gateway.dispatch == "pipelined" and not outlook.gateway.decision_ms

    def offered(self, row: Row) -> None:
        """The gateway is deciding on this task."""
        outlook, task = self._outlook, row.task
        offers, full = outlook.demand.offers(task), outlook.plans.opens_in_ms
        for newcomer in (*outlook.gateway.queue[:MOST_TASKS], task):
            if newcomer.id not in self._missed:
                self._enter(newcomer)
        since_ms, missed = self._missed[task.id]
        had_no_option = not missed and since_ms < outlook.gateway.now_ms and self._is_prompt
        for _, wait_ms, transfer_ms, best, _, plan in outlook.plans.estimates(task):
            index = plan.cluster.index
            link_wait_ms = plan.cluster.link_wait_ms
            if plan in full or had_no_option or link_wait_ms:
                missed[index, QUEUE] = transfer_ms - link_wait_ms + best[0]
            for offer in offers:
                if plan.by_type[offer[3]] and (offer is not best or wait_ms):
                    missed[index, offer[3]] = transfer_ms + offer[0]
                if offer is best:
                    break

    def _enter(self, task: Task) -> None:
        """Behind a full global queue, its wait so far is the fault of the tasks there, unless the gateway is slow."""
        outlook, gateway = self._outlook, self._outlook.gateway
        since_ms = gateway.now_ms
        if self._is_prompt or outlook.plans.opens_in_ms or outlook.holds:
            before_ms = min(since_ms - task.arrival_ms, MOST_UNITS * outlook.demand.unit_ms)
            if gateway.queue_length >= gateway.queue_size:
                self._charged[GLOBAL_QUEUE] += outlook.weights.backlog * before_ms / gateway.queue_size
            else:
                since_ms -= before_ms
        self._missed[task.id] = since_ms, {}
        self._take(task, GLOBAL_QUEUE, 1.0)

    def sent(self, task: Task, cluster: Cluster) -> None:
        self._take(task, (cluster.index, QUEUE), 1.0)

    def started(self, task: Task, choice: Choice) -> None:
        outlook, now_ms = self._outlook, self._outlook.gateway.now_ms
        offer: Offer = choice[3]
        self._take(task, (choice[5].index, offer[3]), offer[2])
        since_ms, missed = self._missed.pop(task.id, (now_ms, {}))
        cost_ms = now_ms - since_ms - outlook.gateway.decision_ms + choice[0] + self._owed[task.id]
        gains = {place: cost_ms - there_ms for place, there_ms in missed.items() if there_ms < cost_ms}
        if gains:
            part = max(gains.values()) / sum(gains.values())
            for place, gain_ms in gains.items():
                self._charged[place] += part * gain_ms / self._sizes[place]

    def finished(self, number: int) -> float:
        """All that the task is charged, in ms."""
        owed_ms = self.owed_ms(number)
        self._holding.pop(number, None)
        self._owed.pop(number, None)
        return owed_ms

    def owed_ms(self, number: int) -> float:
        """Its charge up to now."""
        place, share, since = self._holding.get(number, ((0, 0), 0.0, 0.0))
        return self._owed.get(number, 0.0) + share * (self._charged[place] - since)

    def _take(self, task: Task, place: Place, share: float) -> None:
        self._owed[task.id] = self.owed_ms(task.id)
        self._holding[task.id] = place, share, self._charged[place]
