"""An environment in which an episode is one run, and a step is one pick at one level."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Generic

import gymnasium
import numpy as np
from numpy.typing import NDArray

from edgesim.catalog import build_policies, check_policies
from edgesim.environments.encoding import Encoder, Observation, Place
from edgesim.environments.reward import Account
from edgesim.errors import InputError
from edgesim.metrics.bound import least_times
from edgesim.metrics.catalog import METRICS
from edgesim.metrics.nodes import node_figures, system_figures
from edgesim.metrics.run import task_figures
from edgesim.scenario.loading import ScenarioSource, load_scenario
from edgesim.scenario.sweep import Point
from edgesim.scenario.system import build_system
from edgesim.simulation.driver import attach, failure, picker, picks_nodes
from edgesim.simulation.engine import Simulation
from edgesim.simulation.policy import Pick
from edgesim.simulation.task import FinishedTask
from edgesim.simulation.views import Gateway
from edgesim.workload.replication import tasks_for
from edgesim.workload.table import TaskTable
from edgesim.workload.traces import read_trace

if TYPE_CHECKING:
    import pandas as pd

UNSEEN_REPLICATIONS = (2**32, 2**63)
"""Far above any that a study runs, so that no agent is trained on the tasks that it is then judged on."""
BOUNDS = (-1.0, 100.0)
"""Wide enough for the logarithm of any time, and for a share that rounds to just below 0."""


class SchedulingEnv(gymnasium.Env[Observation, Any], ABC, Generic[Place]):
    AT_GATEWAY: ClassVar[bool]
    place: Place
    """The view of the gateway or cluster that is being asked."""

    def __init__(
        self,
        scenario: ScenarioSource,
        other_policy: Any,
        overrides: Mapping[str, Any] | None,
        slots: int | None,
        lost_task_cost: float,
    ) -> None:
        if not (isinstance(lost_task_cost, int | float) and 0 <= lost_task_cost < np.inf):
            raise InputError(f"lost_task_cost: found {lost_task_cost!r}, expected a number, 0 or more.")
        self.scenario = load_scenario(scenario, overrides, [other_policy])
        check_policies(self.scenario, [Point({}, self.scenario)])
        self._system, trace = build_system(self.scenario), self.scenario.workload.trace
        self._trace = read_trace(trace, self.scenario.locate) if trace else None
        self._slices = len(self._trace) // trace.limit if trace and trace.limit and self._trace else None
        tasks = self._tasks(0)
        least_ms = least_times(self._system, tasks)[0]
        self.unit_ms = float(least_ms[np.isfinite(least_ms)].sum()) / len(tasks) or 1.0
        """The delay that lowers the reward by 1."""
        self._slots, self._lost_task_cost = slots, lost_task_cost
        self._simulation = Simulation(self.scenario, self._system, tasks, 0)
        self._encoder: Encoder[Place] = self._new_encoder(self._simulation.gateway, slots)
        self.observation_space = gymnasium.spaces.Box(*BOUNDS, (self._encoder.size,), np.float32)
        self.action_space = gymnasium.spaces.Discrete(self._encoder.wait + 1)
        self._is_running = self._has_ended = False

    @abstractmethod
    def _new_encoder(self, gateway: Gateway, slots: int | None) -> Encoder[Place]: ...

    @abstractmethod
    def _take(self, pick: Any) -> None:
        """Book what the pick is expected to bring, and `_advance`."""

    def _tasks(self, replication: int) -> TaskTable:
        return tasks_for(self.scenario, self._system, replication, self._trace)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """`options={"replication": k}` gives the tasks and failures of that replication of `edgesim.run`."""
        super().reset(seed=seed)
        replication = _replication_in(options or {})
        if replication is None:
            replication = int(self.np_random.integers(*UNSEEN_REPLICATIONS))
            tasks = self._tasks(replication % self._slices if self._slices else replication)
        else:
            tasks = self._tasks(replication)
        self._simulation = simulation = Simulation(self.scenario, self._system, tasks, replication)
        entry = self.scenario.policies[0]
        other = build_policies(entry)[self.AT_GATEWAY]
        attach(other, simulation, entry.name, *(["cluster"] if self.AT_GATEWAY else []))
        self._other_pick = picker(other, at_gateway=not self.AT_GATEWAY)
        self._send = simulation.decisions(ask_clusters=not self.AT_GATEWAY or picks_nodes(other)).send
        self._encoder = self._new_encoder(simulation.gateway, self._slots)
        self._account = Account(simulation, self.unit_ms, self._lost_task_cost)
        self._finished: list[FinishedTask] = []
        simulation.on_finish(self._finished.append)
        self._has_ended = False
        self._advance(None)
        if self._has_ended:
            raise InputError(f"{self.scenario.locate('workload')}: no node could hold any task. Give it larger nodes.")
        return self._encoder.observe(self.place), self._info()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._is_running:
            raise gymnasium.error.ResetNeeded("No episode is under way. Call reset().")
        self._take(self._encoder.pick_for(self.place, action))
        reward = self._account.collect(self._has_ended)
        if not self._has_ended:
            return self._encoder.observe(self.place), reward, False, False, self._info()
        outcome = self._simulation.outcome
        metrics = (
            dict.fromkeys(METRICS, np.nan) | task_figures(outcome) | system_figures(outcome, node_figures(outcome))
        )
        # Only the wait is left, because a library may sample from the last mask too.
        self._encoder.mask = bytearray(self._encoder.wait) + b"\1"
        return np.zeros(self._encoder.size, np.float32), reward, True, False, self._info() | {"metrics": metrics}

    def _advance(self, pick: Pick) -> None:
        """To the agent's next decision, or to the end."""
        send, gateway, at_gateway = self._send, self._simulation.gateway, self.AT_GATEWAY
        self._is_running = False
        try:
            while True:
                try:
                    place: Any = send(pick)
                except StopIteration:
                    self._has_ended = True
                    return
                if (place is gateway) is at_gateway:
                    self.place, self._is_running = place, True
                    return
                pick = self._other_pick(place)
        except Exception as error:
            name, label = self.scenario.policies[0].name, f"replication {self._simulation.replication}"
            raise failure(error, name, label) from error

    def _info(self) -> dict[str, Any]:
        finished = tuple(self._finished)
        self._finished.clear()
        return {"action_mask": np.frombuffer(self._encoder.mask.copy(), np.int8), "finished": finished}

    def action_masks(self) -> NDArray[np.bool_]:
        return np.frombuffer(self._encoder.mask.copy(), np.bool_)

    def action_for(self, pick: Pick) -> int:
        """The action that makes a policy's pick for `place`. Any wait becomes one without a timer."""
        return self._encoder.action_for(pick)

    def pick_for(self, action: int) -> Pick:
        """The pick that an action makes for `place`."""
        return self._encoder.pick_for(self.place, action)

    @property
    def tasks(self) -> "pd.DataFrame":
        """A row for each task of the episode that has just ended, as in `tasks.csv`."""
        from edgesim.metrics.tables import run_tables

        if not self._has_ended:
            raise RuntimeError("The tasks are known once the episode has ended.")
        return run_tables(self._simulation.outcome, keep_tasks=True)["tasks"].to_pandas()


def _replication_in(options: Mapping[str, Any]) -> int | None:
    replication = options.get("replication")
    is_valid = replication is None or (isinstance(replication, int | np.integer) and replication >= 0)
    if not is_valid or options.keys() - {"replication"}:
        raise InputError(f"options: found {options!r}, expected {{'replication': 0}} or another whole number.")
    return None if replication is None else int(replication)
