"""The two environments. The agent picks at one level, and a policy at the other."""

from collections.abc import Mapping
from typing import Any

from edgesim.environments.features import ClusterEncoder, GatewayEncoder
from edgesim.environments.reward import expected_stay_ms, time_to_next_change_ms
from edgesim.environments.scheduling import SchedulingEnv
from edgesim.scenario.loading import ScenarioSource
from edgesim.simulation.task import Task
from edgesim.simulation.views import Cluster, Gateway, Node

LOST_TASK_COST = 100.0


class GatewayEnv(SchedulingEnv[Gateway]):
    """`edgesim/Gateway-v0`: the agent sends tasks to clusters."""

    AT_GATEWAY = True

    def __init__(
        self,
        scenario: ScenarioSource = "reference",
        *,
        cluster_policy: Any = "least-queue",
        overrides: Mapping[str, Any] | None = None,
        slots: int | None = None,
        lost_task_cost: float = LOST_TASK_COST,
    ) -> None:
        super().__init__(scenario, cluster_policy, overrides, slots, lost_task_cost)

    def _new_encoder(self, gateway: Gateway, slots: int | None) -> GatewayEncoder:
        return GatewayEncoder(gateway, slots)

    def _take(self, pick: tuple[Task, Cluster] | None) -> None:
        if pick:
            task, cluster = pick
            self._account.picked(task, expected_stay_ms(cluster, task))
            self._advance(pick)
        else:
            gateway = self.place
            waiting, then_ms = gateway.queue_length + gateway.backlog_size + gateway.source_size, gateway.now_ms
            self._advance(None)
            self._account.waited(self._encoder.tasks[0], waiting * (gateway.now_ms - then_ms))


class ClusterEnv(SchedulingEnv[Cluster]):
    """`edgesim/Cluster-v0`: the agent starts tasks on nodes, in whichever cluster is being asked."""

    AT_GATEWAY = False

    def __init__(
        self,
        scenario: ScenarioSource = "reference",
        *,
        gateway_policy: Any = "least-queue",
        overrides: Mapping[str, Any] | None = None,
        slots: int | None = None,
        lost_task_cost: float = LOST_TASK_COST,
    ) -> None:
        super().__init__(scenario, gateway_policy, overrides, slots, lost_task_cost)

    def _new_encoder(self, gateway: Gateway, slots: int | None) -> ClusterEncoder:
        return ClusterEncoder(gateway, slots)

    def _take(self, pick: tuple[Task, Node] | None) -> None:
        if pick:
            task, node = pick
            self._account.picked(task, self.place.transfer_ms(task) + task.mcycles / node.speed_ghz)
        else:
            tasks = self._encoder.tasks
            self._account.waited(tasks[0], len(tasks) * time_to_next_change_ms(self.place))
        self._advance(pick)
