"""The reward: minus the delay that tasks suffer beyond the least that each could have had.

A reward for the whole system would drown one pick in the noise of the others. So each step is charged at once what
it is expected to add, and the difference from what really happened is settled when the task finishes. The sum over an
episode is exact whatever the forecasts were.
"""

from collections.abc import Iterable

from edgesim.metrics.bound import least_times
from edgesim.simulation.engine import Simulation
from edgesim.simulation.task import FinishedTask, Task
from edgesim.simulation.views import Cluster


class DelayAccount:
    def __init__(self, simulation: Simulation, lost_task_ms: float) -> None:
        self._outcome, self._lost_task_ms = simulation.outcome, lost_task_ms
        self._decision_ms = simulation.gateway.decision_ms
        self.least_ms = least_times(self._outcome.system, self._outcome.tasks)[0]
        """For each task, its shortest transfer plus execution."""
        self._charged_ms: dict[int, float] = {}
        self._due_ms = 0.0
        self._lost_tasks = 0
        simulation.on_finish(self._settle)

    def charge(self, tasks: Iterable[Task], each_ms: float) -> None:
        charged_ms = self._charged_ms
        for task in tasks:
            charged_ms[task.id] = charged_ms.get(task.id, 0.0) + each_ms
            self._due_ms += each_ms

    def _settle(self, task: FinishedTask) -> None:
        extra_ms = task.finish_ms - task.arrival_ms - self._decision_ms - self.least_ms.item(task.id)
        self._due_ms += extra_ms - self._charged_ms.pop(task.id, 0.0)

    def collect_ms(self, is_last: bool) -> float:
        """What has fallen due since the last call."""
        due_ms = self._due_ms + (self._outcome.lost_tasks - self._lost_tasks) * self._lost_task_ms
        self._due_ms, self._lost_tasks = 0.0, self._outcome.lost_tasks
        return due_ms - sum(self._charged_ms.values()) if is_last else due_ms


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
