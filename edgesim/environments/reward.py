"""The reward: each task that is done earns a fixed amount, less its delay beyond the least that it could have had.

A reward for the whole system would drown one pick in the noise of the others. So each step is paid at once what it is
expected to bring, and the difference from what really happened is settled when the task finishes. The sum over an
episode is exact whatever the forecasts were.
"""

from edgesim.metrics.bound import least_times
from edgesim.simulation.engine import Simulation
from edgesim.simulation.task import FinishedTask, Task
from edgesim.simulation.views import Cluster

TASK_REWARD = 2.0
"""It ranks no two policies differently. But if picks only cost, an agent that discounts learns to put them off."""


class Account:
    def __init__(self, simulation: Simulation, unit_ms: float, lost_task_cost: float) -> None:
        self._outcome, self._unit_ms, self._lost_task_cost = simulation.outcome, unit_ms, lost_task_cost
        self._decision_ms = simulation.gateway.decision_ms
        self._least_ms = least_times(self._outcome.system, self._outcome.tasks)[0]
        self._advances: dict[int, float] = {}
        self._due = 0.0
        self._lost_tasks = 0
        simulation.on_finish(self._settle)

    def picked(self, task: Task, expected_ms: float) -> None:
        """`expected_ms` is for transfer, waiting in the cluster and execution."""
        self._advance(task, self._worth(task.id, expected_ms))

    def waited(self, task: Task, lost_ms: float) -> None:
        """The time that all tasks lose is booked to one of them."""
        self._advance(task, -lost_ms / self._unit_ms)

    def _worth(self, row: int, took_ms: float) -> float:
        return TASK_REWARD - (took_ms - self._least_ms.item(row)) / self._unit_ms

    def _advance(self, task: Task, reward: float) -> None:
        self._advances[task.id] = self._advances.get(task.id, 0.0) + reward
        self._due += reward

    def _settle(self, task: FinishedTask) -> None:
        took_ms = task.finish_ms - task.arrival_ms - self._decision_ms
        self._due += self._worth(task.id, took_ms) - self._advances.pop(task.id, 0.0)

    def collect(self, is_last: bool) -> float:
        """What has fallen due since the last call."""
        due = self._due - (self._outcome.lost_tasks - self._lost_tasks) * self._lost_task_cost
        self._due, self._lost_tasks = 0.0, self._outcome.lost_tasks
        return due - sum(self._advances.values()) if is_last else due


def expected_stay_ms(cluster: Cluster, task: Task) -> float:
    """Roughly how long from now until a task sent to the cluster finishes."""
    transfer_ms = cluster.transfer_ms(task)
    if node := cluster.fastest_node_for(task):
        return transfer_ms + task.mcycles / node.speed_ghz
    now_ms = cluster.now_ms
    return min(
        max(node.finishes[-1][0] - now_ms, transfer_ms) + task.mcycles / node.speed_ghz
        for node in cluster.nodes
        if node.up and node.could_hold(task)
    )


def time_to_next_change_ms(cluster: Cluster) -> float:
    """Until a task lands or finishes in an active cluster."""
    events = [cluster.landings, *(node.finishes for node in cluster.nodes)]
    return min(soonest[0][0] for soonest in events if soonest) - cluster.now_ms
