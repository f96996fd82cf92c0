"""One workload in the whole numbers that CP-SAT needs.

Everything is rounded down, so a real schedule, with its order kept, is also a schedule of the rounded problem and
finishes no later there. That is why the rounded optimum is never above a policy's result.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from edgesim.scenario.schema import Scenario
from edgesim.scenario.system import System
from edgesim.workload.fit import TOLERANCE, could_hold, holdable
from edgesim.workload.table import Column, TaskTable

Objective = Literal["mean_delay_ms", "makespan_ms"]
Whole = NDArray[np.int64]

TIME_DIGITS = 9
NEED_DIGITS = 6
SNAP = 1e-6
"""A double this close below a whole number stands for it: 0.29 * 100 is 28.999999999999996."""


@dataclass(frozen=True, slots=True)
class Resource:
    capacity: int
    needs: Whole


@dataclass(frozen=True, slots=True)
class NodeGroup:
    """The nodes of one type in one cluster, which are interchangeable."""

    cluster: int
    count: int
    holds: NDArray[np.bool_]
    execution: Whole
    resources: list[Resource]


@dataclass(frozen=True, slots=True)
class Problem:
    """The tasks that some node could hold. Times are ticks since the first arrival."""

    scenario: Scenario
    tick_ms: float
    slack_ms: float
    """The most that the rounding of doubles, in the simulation and here, can move a finish."""
    arrival: Whole
    measured: NDArray[np.bool_]
    """False for the warm-up."""
    decision: int
    latency: list[int]
    sending: list[Whole]
    """For each cluster, the time that each task's bytes take on its link."""
    groups: list[NodeGroup]
    horizon: int
    """Time enough to run the tasks one after another, each in its slowest place."""

    def trip(self, row: int, cluster: int) -> int:
        """From pick to landing, on a free link."""
        return self.decision + self.latency[cluster] + int(self.sending[cluster][row])

    def unhindered(self, row: int, group: NodeGroup) -> int:
        """A task's delay there if it never waits."""
        return self.trip(row, group.cluster) + int(group.execution[row])


def round_problem(scenario: Scenario, system: System, tasks: TaskTable) -> Problem:
    rows = np.flatnonzero(holdable(system, tasks))
    arrival_ms = tasks.arrival_ms[rows] - tasks.arrival_ms[0]
    sending_ms = [tasks.input_kb[rows] * 8 / (cluster.bandwidth_mbps or math.inf) for cluster in system.clusters]
    holds = {name: could_hold(node, tasks)[rows] for name, node in system.node_types.items()}
    execution_ms = {name: holds[name] * tasks.mcycles[rows] / node.speed_ghz for name, node in system.node_types.items()}
    fixed_ms = np.array([scenario.gateway.decision_ms, *(cluster.latency_ms for cluster in system.clusters)])
    slowest_ms = fixed_ms[0] + fixed_ms[1:].max() + np.max(sending_ms, 0) + np.max([*execution_ms.values()], 0)
    horizon_ms = float(arrival_ms.max(initial=0) + slowest_ms.sum())

    per_ms = _scale(horizon_ms, TIME_DIGITS)
    every_time_ms = np.concatenate([arrival_ms, fixed_ms, *sending_ms, *execution_ms.values()])
    step = int(np.gcd.reduce(_floor(every_time_ms * per_ms))) or 1

    def ticks(ms: Column) -> Whole:
        return _floor(ms * per_ms) // step

    groups = []
    for position, cluster in enumerate(system.clusters):
        type_names = [node.type_name for node in cluster.nodes]
        for name in dict.fromkeys(type_names):
            resources = [
                _resource(getattr(system.node_types[name], key), holds[name] * getattr(tasks, key)[rows])
                for key in ("cpu", "memory_gb", "disk_gb")
            ]
            groups.append(NodeGroup(position, type_names.count(name), holds[name], ticks(execution_ms[name]), resources))
    decision, *latency = ticks(fixed_ms).tolist()
    sums_per_task = 5
    return Problem(
        scenario=scenario,
        tick_ms=step / per_ms,
        slack_ms=sums_per_task * len(rows) * (SNAP / per_ms + math.ulp(abs(tasks.arrival_ms[0]) + horizon_ms)),
        arrival=ticks(arrival_ms),
        measured=rows >= scenario.workload.warmup_tasks,
        decision=decision,
        latency=latency,
        sending=[ticks(ms) for ms in sending_ms],
        groups=groups,
        horizon=math.ceil(horizon_ms * per_ms / step) + 1,
    )


def _resource(capacity: float, needs: Column) -> Resource:
    room = capacity * (1 + 1e-10) + TOLERANCE  # the first term covers SNAP and the rounding of what is free
    scale = _scale(room, NEED_DIGITS)
    whole_needs = _floor(needs * scale)
    step = int(np.gcd.reduce(whole_needs)) or 1
    return Resource(math.floor(room * scale + len(needs) * SNAP) // step, whole_needs // step)


def _scale(largest: float, digits: int) -> float:
    """The power of ten that gives `largest` that many digits, so that amounts as people write them stay exact."""
    return 10.0 ** (digits - math.ceil(math.log10(max(largest, 1e-100))))


def _floor(values: Column) -> Whole:
    return np.floor(values + SNAP).astype(np.int64)
