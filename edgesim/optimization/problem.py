"""One workload in the whole numbers that CP-SAT needs.

Every time and need is rounded down, so a real schedule, with its order kept, is also a schedule of the rounded problem
and finishes no later there. Delays are then counted from the true arrivals, never the rounded ones. That is why the
rounded optimum is never above a policy's result.
"""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from edgesim.scenario.schema import Scenario
from edgesim.scenario.system import System
from edgesim.workload.fit import TOLERANCE, could_hold, holdable
from edgesim.workload.table import Column, TaskTable

ByTask = tuple[int, ...]

TIME_DIGITS = 9
NEED_DIGITS = 6
SNAP = 1e-6
"""A double this close below a whole number stands for it: 0.29 * 100 is 28.999999999999996."""
SUMS_PER_TASK = 5
"""Arrival, decision, latency, sending and execution."""


@dataclass(frozen=True, slots=True)
class Resource:
    capacity: int
    needs: ByTask


@dataclass(frozen=True, slots=True)
class NodeKind:
    """What a node type means to each task."""

    holds: tuple[bool, ...]
    execution: ByTask
    resources: tuple[Resource, ...]


@dataclass(frozen=True, slots=True)
class NodeGroup:
    """The nodes of one type in one cluster, which are interchangeable."""

    cluster: int
    type_name: str
    count: int
    kind: NodeKind


@dataclass(frozen=True, slots=True)
class Problem:
    """The tasks that some node could hold. Times are ticks since the first arrival. Equal problems hash alike."""

    tick_ms: float
    slack_ms: float
    """The most that the rounding of doubles, in the simulation and here, can move a finish."""
    arrival_remainder_ms: float
    """How much earlier the measured tasks arrive for being rounded, in all."""
    arrival: ByTask
    measured: tuple[bool, ...]
    """False for the warm-up."""
    decision: int
    serial: bool
    shares_links: bool
    global_queue: int | None
    cluster_queue: int | None
    latency: tuple[int, ...]
    sending: tuple[ByTask, ...]
    """For each cluster, the time that each task's bytes take on its link."""
    groups: tuple[NodeGroup, ...]
    horizon: int
    """Time enough to run the tasks one after another, each in its slowest place."""

    def trip(self, row: int, cluster: int) -> int:
        """From pick to landing, on a free link."""
        return self.decision + self.latency[cluster] + self.sending[cluster][row]

    def unhindered(self, row: int, group: NodeGroup) -> int:
        """A task's delay there if it never waits."""
        return self.trip(row, group.cluster) + group.kind.execution[row]


def round_problem(scenario: Scenario, system: System, tasks: TaskTable) -> Problem:
    rows = np.flatnonzero(holdable(system, tasks))
    first_ms = float(tasks.arrival_ms[0])
    arrival_ms = tasks.arrival_ms[rows] - first_ms
    bandwidths = {cluster.bandwidth_mbps for cluster in system.clusters}
    sending_ms = {mbps: tasks.input_kb[rows] * 8 / (mbps or math.inf) for mbps in bandwidths}
    types = system.node_types
    holds = {name: could_hold(node, tasks)[rows] for name, node in types.items()}
    execution_ms = {name: holds[name] * tasks.mcycles[rows] / node.speed_ghz for name, node in types.items()}
    fixed_ms = np.array([scenario.gateway.decision_ms, *(cluster.latency_ms for cluster in system.clusters)])
    slowest_ms = np.max([*sending_ms.values()], axis=0) + np.max([*execution_ms.values()], axis=0)
    horizon_ms = float(arrival_ms.max(initial=0) + np.sum(slowest_ms + fixed_ms[0] + fixed_ms[1:].max()))

    per_ms = _scale(horizon_ms, TIME_DIGITS)
    every_time_ms = np.concatenate([arrival_ms, fixed_ms, *sending_ms.values(), *execution_ms.values()])
    step = int(np.gcd.reduce(_floor(every_time_ms * per_ms))) or 1

    def ticks(ms: Column) -> ByTask:
        return tuple((_floor(ms * per_ms) // step).tolist())

    def kind(name: str) -> NodeKind:
        resources = tuple(
            _resource(getattr(types[name], key), holds[name] * getattr(tasks, key)[rows])
            for key in ("cpu", "memory_gb", "disk_gb")
        )
        return NodeKind(tuple(holds[name].tolist()), ticks(execution_ms[name]), resources)

    kinds = {name: kind(name) for name in types}
    sending = {mbps: ticks(ms) for mbps, ms in sending_ms.items()}
    tick_ms, arrival, fixed = step / per_ms, ticks(arrival_ms), ticks(fixed_ms)
    measured = rows >= scenario.workload.warmup_tasks
    serial = scenario.gateway.dispatch == "serial"
    return Problem(
        tick_ms=tick_ms,
        slack_ms=SUMS_PER_TASK * len(rows) * (SNAP / per_ms + math.ulp(abs(first_ms) + horizon_ms)),
        arrival_remainder_ms=float(np.sum(arrival_ms - np.array(arrival) * tick_ms, where=measured)),
        arrival=arrival,
        measured=tuple(measured.tolist()),
        decision=fixed[0],
        serial=serial,
        shares_links=scenario.network.contention and not serial,  # a serial gateway never has two tasks on a link
        global_queue=scenario.queues.global_,
        cluster_queue=scenario.queues.cluster,
        latency=fixed[1:],
        sending=tuple(sending[cluster.bandwidth_mbps] for cluster in system.clusters),
        groups=tuple(
            NodeGroup(position, name, count, kinds[name])
            for position, cluster in enumerate(system.clusters)
            for name, count in Counter(node.type_name for node in cluster.nodes).items()
        ),
        horizon=math.ceil(horizon_ms / tick_ms) + 1,
    )


def _resource(capacity: float, needs: Column) -> Resource:
    room = capacity * (1 + 1e-10) + TOLERANCE  # the first term covers the rounding of what is free
    scale = _scale(room, NEED_DIGITS)
    whole_needs = _floor(needs * scale)
    step = int(np.gcd.reduce(whole_needs)) or 1
    return Resource(math.floor(room * scale + len(needs) * SNAP) // step, tuple((whole_needs // step).tolist()))


def _scale(largest: float, digits: int) -> float:
    """The power of ten that gives `largest` that many digits, so that amounts as people write them stay exact."""
    return 10.0 ** (digits - math.ceil(math.log10(max(largest, 1e-100))))


def _floor(values: Column) -> NDArray[np.int64]:
    return np.floor(values + SNAP).astype(np.int64)
