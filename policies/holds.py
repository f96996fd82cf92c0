"""Tasks that the gateway holds back for a better place, and when to look at them again."""

import math
from collections.abc import Iterator, Sequence

from edgesim import Gateway, Task, Wait

from .plans import ClusterPlan, Estimate, Plans
from .shortlist import MOST_TASKS


class Holds:
    """A hold ends when its place is about to open, or when the plan of its cluster changes."""

    def __init__(self, plans: Plans, patience: float) -> None:
        """A wait of up to `patience` typical execution times is spent in the cluster."""
        self._plans, self._patience = plans, patience
        self._held: dict[int, tuple[float, ClusterPlan, int]] = {}
        self._alarm_ms = math.inf

    def __len__(self) -> int:
        return len(self._held)

    def rivals(self, task: Task, plan: ClusterPlan) -> int:
        """How many other tasks were last held for that cluster."""
        return sum([hold[1] is plan for number, hold in self._held.items() if number != task.id])

    def is_open(self, estimate: Estimate) -> bool:
        plans = self._plans
        return estimate[1] <= self._patience * plans.demand.unit_ms and estimate[5] not in plans.opens_in_ms

    def not_held(self, tasks: Sequence[Task]) -> Iterator[Task]:
        held, now_ms = self._held, self._plans.now_ms
        for task in tasks:
            hold = held.get(task.id)
            if hold is None or now_ms >= hold[0] or hold[1].edition != hold[2]:
                yield task

    def hold(self, task: Task, estimate: Estimate) -> None:
        plans, plan = self._plans, estimate[5]
        too_long_ms = max(estimate[1] - 0.99 * self._patience * plans.demand.unit_ms, 0.0)
        until_ms = plans.now_ms + plans.opens_in_ms.get(plan, 0.0) + too_long_ms
        self._held[task.id] = max(until_ms, math.nextafter(plans.now_ms, math.inf)), plan, plan.edition

    def send(self, task: Task, estimate: Estimate) -> None:
        self._held.pop(task.id, None)
        estimate[5].sent(task, estimate, self._plans.now_ms)

    def wait(self, tasks: Sequence[Task]) -> Wait | None:
        """The pick when all these are held. A full queue that opens is an event, and needs no timer."""
        full, alarm_ms = self._plans.opens_in_ms, math.inf
        for task in tasks:
            until_ms, plan, _ = self._held[task.id]
            if until_ms < alarm_ms and plan not in full:
                alarm_ms = until_ms
        if alarm_ms == math.inf or alarm_ms == self._alarm_ms:
            return None
        self._alarm_ms = alarm_ms
        return Wait(alarm_ms - self._plans.now_ms + 2 * math.ulp(alarm_ms))


def must_send(gateway: Gateway) -> bool:
    """Whether holding every task would block those behind, or wait for nothing."""
    return gateway.queue_length >= min(gateway.queue_size, MOST_TASKS) or not gateway.is_active
