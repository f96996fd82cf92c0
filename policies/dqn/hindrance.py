"""The delay that a task causes to others, measured after the fact.

When a task starts later or on a worse node than it could have, its loss is laid on the places that were taken: the
nodes of one type in a cluster, or a cluster's queue. The tasks that held those places share the charge.
"""

from collections import Counter, defaultdict

from edgesim import Cluster, Task

from ..demand import Offer
from .outlook import Choice, Outlook, Row

Place = tuple[int, int]
"""A cluster's position, and a type's number or `QUEUE`."""
QUEUE = -1
MOST_UNITS = 8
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
        self._owed: defaultdict[int, float] = defaultdict(float)

    def offered(self, row: Row) -> None:
        """The gateway is deciding on this task."""
        outlook, task = self._outlook, row.task
        gateway, offers, full = outlook.gateway, outlook.demand.offers(task), outlook.plans.opens_in_ms
        was_shut_out = False
        if task.id not in self._missed:
            is_prompt = gateway.dispatch == "pipelined" and not gateway.decision_ms
            before_ms = is_prompt * min(gateway.now_ms - task.arrival_ms, MOST_UNITS * outlook.demand.unit_ms)
            self._missed[task.id] = gateway.now_ms - before_ms * outlook.weights.backlog, {}
            was_shut_out = before_ms > 0
        missed = self._missed[task.id][1]
        for _, wait_ms, transfer_ms, best, _, plan in outlook.plans.estimates(task):
            index = plan.cluster.index
            link_wait_ms = plan.cluster.link_wait_ms
            if plan in full or was_shut_out or link_wait_ms:
                missed[index, QUEUE] = transfer_ms - link_wait_ms + best[0]
            for offer in offers:
                if plan.by_type[offer[3]] and (offer is not best or wait_ms):
                    missed[index, offer[3]] = transfer_ms + offer[0]
                if offer is best:
                    break

    def sent(self, task: Task, cluster: Cluster) -> None:
        self._take(task, (cluster.index, QUEUE), 1.0)

    def started(self, task: Task, choice: Choice) -> None:
        outlook, now_ms = self._outlook, self._outlook.gateway.now_ms
        offer: Offer = choice[3]
        for_queue_ms = self._take(task, (choice[5].index, offer[3]), offer[2])
        since_ms, missed = self._missed.pop(task.id, (now_ms, {}))
        cost_ms = now_ms - since_ms - outlook.gateway.decision_ms + choice[0] + for_queue_ms
        gains = {place: cost_ms - there_ms for place, there_ms in missed.items() if there_ms < cost_ms}
        if gains:
            part = max(gains.values()) / sum(gains.values())
            for place, gain_ms in gains.items():
                self._charged[place] += part * gain_ms / self._sizes[place]

    def finished(self, number: int) -> float:
        """All that the task is charged, in ms."""
        self._leave(number)
        return self._owed.pop(number, 0.0)

    def owed_ms(self, number: int) -> float:
        """Its charge up to now."""
        place, share, since = self._holding.get(number, ((0, 0), 0.0, 0.0))
        return self._owed.get(number, 0.0) + share * (self._charged[place] - since)

    def _take(self, task: Task, place: Place, share: float) -> float:
        last_ms = self._leave(task.id)
        self._holding[task.id] = place, share, self._charged[place]
        return last_ms

    def _leave(self, number: int) -> float:
        before_ms = self._owed[number]
        self._owed[number] = self.owed_ms(number)
        self._holding.pop(number, None)
        return self._owed[number] - before_ms
