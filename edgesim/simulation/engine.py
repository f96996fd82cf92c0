"""One run of the model, which pauses at each decision."""

from collections.abc import Callable, Generator
from heapq import heappop
from typing import Any

from edgesim.scenario.schema import Scenario
from edgesim.scenario.system import System
from edgesim.simulation.clock import Clock
from edgesim.simulation.cluster import LiveCluster
from edgesim.simulation.failures import Failures, fails_at_random
from edgesim.simulation.gateway import LiveGateway
from edgesim.simulation.outcome import Outcome, Recorder
from edgesim.simulation.picks import refusal
from edgesim.simulation.policy import Pick, Wait
from edgesim.simulation.task import FinishedTask, Task, each_task, holders_of
from edgesim.simulation.views import Cluster, Gateway, Node
from edgesim.simulation.waiting import Waiting
from edgesim.workload.table import TaskTable

Decisions = Generator[Gateway | Cluster, Pick, None]
_PAIR = (tuple, list)


class Simulation:
    def __init__(self, scenario: Scenario, system: System, tasks: TaskTable, replication: int) -> None:
        holders = holders_of(system, tasks)
        self.replication = replication
        self.outcome = Outcome.blank(scenario, system, tasks, holders != 0)
        """Complete once `decisions()` has ended."""
        self._clock = Clock(min(0.0, float(tasks.arrival_ms[0])))
        self._recorder = Recorder(self.outcome)
        self._gateway = LiveGateway(self._clock, self._recorder, each_task(tasks, holders))
        self.gateway = self._gateway.view
        last_arrival_ms = float(tasks.arrival_ms.max(where=holders != 0, initial=self._clock.now))
        self._waiting = Waiting(self._gateway, last_arrival_ms)
        self.outcome.used_randomness = fails_at_random(self.outcome)
        if scenario.outages or self.outcome.used_randomness:
            Failures(self._gateway, self.outcome, replication, self._waiting.failures_matter)

    def on_finish(self, listener: Callable[[FinishedTask], None]) -> None:
        self._recorder.listeners.append(listener)

    def decisions(self, ask_clusters: bool = True) -> Decisions:
        """Yields the gateway or cluster that is being asked, and is sent its pick.

        Without `ask_clusters`, each cluster takes its first option.
        """
        clock, gateway, waiting = self._clock, self._gateway, self._waiting
        heap, step = clock.heap, clock.step
        clusters, due_clusters, global_queue = gateway.clusters, gateway.due_clusters, gateway.queue
        while True:
            # Time passes only while nobody is due to be asked, and nobody is asked before the instant is complete.
            while heap and (not (due_clusters or (global_queue and gateway.due)) or heap[0][0] == clock._now):
                step()
            if due_clusters:
                cluster = clusters[due_clusters[0]]
                first = cluster.first_fit(cluster.heads, cluster.as_declared)
                if first:
                    pick: Pick = first
                    if ask_clusters:
                        cluster.first_option = first
                        pick = yield cluster.view
                        cluster.first_option = None
                    if pick is first or _is_node_option(cluster, pick):
                        waiting.in_vain = 0
                        cluster.picks.deliver(pick)
                        if cluster.queue:
                            continue
                    else:
                        waiting.wait(cluster, _as_wait(cluster.view, pick))
                cluster.due = False
                heappop(due_clusters)
            elif global_queue and gateway.due:
                if not gateway.busy and (oldest := gateway.oldest_with_option()):
                    gateway.first_task, gateway.offered = oldest, None
                    pick = yield gateway.view
                    gateway.first_task = None
                    if pick is gateway.offered is not None or _is_cluster_option(gateway, pick):
                        waiting.in_vain = 0
                        gateway.picks.deliver(pick)
                        continue
                    waiting.wait(gateway, _as_wait(gateway.view, pick))
                gateway.due = False
            else:
                waiting.check_nothing_is_left()
                self._recorder.close()
                return


def _is_cluster_option(gateway: LiveGateway, pick: Any) -> bool:
    if not isinstance(pick, _PAIR) or len(pick) != 2:
        return False
    task, cluster = pick
    if type(cluster) is not Cluster or type(task) is not Task:
        return False
    live = cluster._live
    return (
        live.gateway is gateway
        and task in gateway.queue
        and gateway.reach[task.holders] & gateway.with_room & live.bit != 0
    )


def _is_node_option(cluster: LiveCluster, pick: Any) -> bool:
    if not isinstance(pick, _PAIR) or len(pick) != 2:
        return False
    task, node = pick
    if type(node) is not Node or type(task) is not Task:
        return False
    return node._live.cluster is cluster and task in cluster.queue and node.fits(task)


def _as_wait(place: Gateway | Cluster, pick: Pick) -> Wait | None:
    if pick is None or isinstance(pick, Wait):
        return pick
    raise refusal(place, pick)
