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
        account, then_ms = self._account, self.place.now_ms
        if pick:
            task, cluster = pick
            account.charge((task,), expected_stay_ms(cluster, task) - account.least_ms.item(task.id))
        self._advance(pick)
        if not pick:
            account.charge(self._encoder.tasks, self.place.now_ms - then_ms)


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
        account, cluster = self._account, self.place
        if pick:
            task, node = pick
            path_ms = cluster.transfer_ms(task) + task.mcycles / node.speed_ghz
            account.charge((task,), path_ms - account.least_ms.item(task.id))
        else:
            account.charge(self._encoder.tasks, time_to_next_change_ms(cluster))
        self._advance(pick)
