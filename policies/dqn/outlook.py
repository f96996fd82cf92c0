"""What an agent has to decide in one run: the tasks that need a pick, and what each place would cost them."""

import math
from collections.abc import Callable, Sequence
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from edgesim import Cluster, Gateway, Node, Pick, RewardWeights, Task, Wait

from ..demand import Demand, Offer, watts_per_cpu
from ..holds import Holds, must_send
from ..plans import Estimate, Plans, wait_for
from ..shortlist import smallest_first
from .traffic import Traffic

PATIENCE = 0.8
WAIT_WEIGHT = 5.0
MS_PER_HOUR = 3_600_000
AGAIN = Wait(0)
_cost = itemgetter(0)

Choice = tuple[float, float, float, Offer, Node, Cluster, Estimate | None]
"""A place for a task: its estimated cost, wait and transfer in ms, and where. The gateway keeps its estimate."""


class Row(NamedTuple):
    task: Task
    choices: list[Choice]
    """Its options, cheapest first."""
    hold: Choice | None
    """The cheapest place that is not open yet, if the task may wait for it."""
    least_ms: float
    """The least cost of all."""


class Outlook:
    def __init__(self, gateway: Gateway, weights: RewardWeights) -> None:
        def toll(node: Node) -> float:
            watts = watts_per_cpu(node)
            return weights.energy * watts / 1000 + weights.cost * (node.price_per_cpu_hour or 0) / MS_PER_HOUR

        self.gateway, self.weights = gateway, weights
        self.demand = Demand(gateway, weights.scarcity, toll)
        self.plans = Plans(gateway, self.demand)
        self.traffic = Traffic(gateway, self.demand)
        self.holds = Holds(self.plans, PATIENCE)
        self._tasks: Sequence[Task] = ()
        self._rows: dict[int, Row] = {}
        """At the gateway. A hold changes no other task's row, so these last until time passes or a task is placed."""
        self._passed: set[int] = set()
        """The tasks left waiting in a cluster at this instant."""
        self._passed_ms = 0.0

    def _in_turn(self, queue: Sequence[Task], targets_for: Callable[[Task], object]) -> Sequence[Task]:
        """Smallest first. Where a miss has a cost, those that can still be in time go before, by their deadlines."""
        tasks = smallest_first(queue, targets_for)
        return sorted(tasks, key=self._due_ms) if self.weights.missed_deadline else tasks

    def _due_ms(self, task: Task) -> float:
        if task.deadline_ms is None or self.penalty_ms(task, min(offer[1] for offer in self.demand.offers(task))):
            return math.inf
        return task.arrival_ms + task.deadline_ms

    def at_gateway(self, most: int) -> list[Row]:
        """The tasks that are not held, in turn. If one must go, all of them, the least loss first."""
        gateway = self.gateway
        if self.plans.now_ms != gateway.now_ms or not self._rows:
            self._rows = {}
            self.plans.look()
        self._tasks = tasks = self._in_turn(gateway.queue, gateway.clusters_for)
        known = self._rows.get
        rows = [known(task.id) or self._gateway_row(task) for task in islice(self.holds.not_held(tasks), most)]
        if rows or not must_send(gateway):
            return rows
        rows = [known(task.id) or self._gateway_row(task) for task in tasks]
        rows.sort(key=lambda row: row.choices[0][0] - row.least_ms)
        return [Row(task, choices, None, least_ms) for task, choices, _, least_ms in rows[:most]]

    def _gateway_row(self, task: Task) -> Row:
        full, patience_ms = self.plans.opens_in_ms, PATIENCE * self.demand.unit_ms
        choices: list[Choice] = []
        hold: Choice | None = None
        for estimate in self.plans.estimates(task):
            cost_ms, wait_ms, transfer_ms, offer, node, plan = estimate
            is_full = plan in full
            if is_full:
                wait_ms += full[plan]
            if task.deadline_ms is not None:
                cost_ms += self.penalty_ms(task, self.gateway.decision_ms + transfer_ms + wait_ms + offer[1])
            choice = cost_ms, wait_ms, transfer_ms, offer, node.node, plan.cluster, estimate
            if not is_full:
                choices.append(choice)
            if (is_full or wait_ms > patience_ms) and (hold is None or cost_ms < hold[0]):
                hold = choice
        choices.sort(key=_cost)
        least_ms = choices[0][0] if hold is None or choices[0][0] < hold[0] else hold[0]
        row = self._rows[task.id] = Row(task, choices, hold if hold and hold[1] < math.inf else None, least_ms)
        return row

    def at_cluster(self, cluster: Cluster, most: int) -> list[Row]:
        """The tasks that fit now, in turn, each with one node of each type."""
        if self._passed and self._passed_ms != cluster.now_ms:
            self._passed.clear()
        tasks = [task for task in self._in_turn(cluster.queue, cluster.nodes_for) if task.id not in self._passed]
        return [self._cluster_row(task, cluster) for task in tasks[:most]]

    def _cluster_row(self, task: Task, cluster: Cluster) -> Row:
        fitting, types, offers = cluster.nodes_for(task), self.demand.types, self.demand.offers(task)
        by_type, planned_ms = {node.type: node for node in reversed(fitting)}, 0.0
        booking = self.plans.clusters[cluster.index].bookings.get(task.id)
        if booking and booking[1] in fitting:
            by_type[booking[1].type] = booking[1]
            if booking[0] == cluster.now_ms:
                kind = self.demand.number_of[booking[1].type]
                planned_ms = next(offer[0] for offer in offers if offer[3] == kind)
        choices: list[Choice] = []
        hold: Choice | None = None
        for offer in offers:
            name = types[offer[3]].type
            if node := by_type.get(name):
                # A node that is cheaper than the planned one is promised to another task, which would lose as much.
                cost_ms = offer[0] if offer[0] >= planned_ms else 2 * planned_ms - offer[0]
                if task.deadline_ms is not None:
                    cost_ms += self.penalty_ms(task, offer[1])
                choices.append((cost_ms, 0.0, 0.0, offer, node, cluster, None))
            elif not (choices or planned_ms):
                for node in cluster.nodes:
                    if node.type == name and node.up:
                        wait_ms = wait_for(node, task, cluster.now_ms)
                        cost_ms = offer[0] + WAIT_WEIGHT * wait_ms + self.penalty_ms(task, wait_ms + offer[1])
                        if wait_ms > 0 and (hold is None or cost_ms < hold[0]):
                            hold = cost_ms, wait_ms, 0.0, offer, node, cluster, None
        choices.sort(key=_cost)
        return Row(task, choices, hold, min(choices[0][0], hold[0]) if hold else choices[0][0])

    def penalty_ms(self, task: Task, still_needs_ms: float) -> float:
        """What it costs if the task is late after that long."""
        if task.deadline_ms is None or self.gateway.now_ms + still_needs_ms - task.arrival_ms <= task.deadline_ms:
            return 0.0
        return self.weights.missed_deadline * self.demand.unit_ms

    def place(self, task: Task, choice: Choice) -> Pick:
        _, wait_ms, transfer_ms, offer, node, cluster, estimate = choice
        self._rows.clear()
        if estimate:
            self.traffic.sent(cluster.index, offer, wait_ms + transfer_ms, self.plans.now_ms)
            self.holds.send(task, estimate)
            return task, cluster
        self.plans.clusters[cluster.index].started(task, node, cluster.now_ms)
        return task, node

    def hold(self, task: Task, choice: Choice) -> Pick:
        """Leave this task waiting, and be asked about the others."""
        _, _, _, _, _, cluster, estimate = choice
        if estimate:
            self.holds.hold(task, estimate)
        else:
            self._passed.add(task.id)
            self._passed_ms = cluster.now_ms
        return AGAIN

    def wait(self, place: Gateway | Cluster) -> Pick:
        """The pick when there are no rows."""
        self._rows.clear()
        return self.holds.wait(self._tasks) if place is self.gateway else None
