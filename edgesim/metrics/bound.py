"""A makespan that no policy can beat."""

import math

import numpy as np

from edgesim.metrics.nodes import RESOURCES, makespan_ms
from edgesim.scenario.system import System
from edgesim.simulation.outcome import DONE, Outcome
from edgesim.workload.fit import TOLERANCE, could_hold
from edgesim.workload.table import Column, TaskTable

ROUNDING = 1e-9


def least_times(system: System, tasks: TaskTable) -> tuple[Column, Column]:
    """Each task's shortest transfer plus execution in an empty system, and its shortest transfer."""
    links = {(node.type_name, c.latency_ms, c.bandwidth_mbps) for c in system.clusters for node in c.nodes}
    least_path_ms, least_transfer_ms = np.full(len(tasks), np.inf), np.full(len(tasks), np.inf)
    for name, node_type in system.node_types.items():
        holds = could_hold(node_type, tasks)
        nearest: dict[float | None, float] = {}
        for _, latency_ms, bandwidth_mbps in (link for link in links if link[0] == name):
            nearest[bandwidth_mbps] = min(latency_ms, nearest.get(bandwidth_mbps, math.inf))
        for bandwidth_mbps, latency_ms in nearest.items():
            transfer_ms = latency_ms + tasks.input_kb * 8 / bandwidth_mbps if bandwidth_mbps else latency_ms
            np.minimum(least_transfer_ms, transfer_ms, out=least_transfer_ms, where=holds)
            np.minimum(least_path_ms, tasks.mcycles / node_type.speed_ghz + transfer_ms, out=least_path_ms, where=holds)
    return least_path_ms, least_transfer_ms


def makespan_bound_ms(outcome: Outcome) -> float:
    """The largest of three limits on the done tasks: each one's own path, the gateway's pace, and total capacity."""
    tasks, system, settings = outcome.tasks, outcome.system, outcome.scenario.gateway
    done = outcome.status == DONE
    if not done.any():
        return math.nan
    least_path_ms, least_transfer_ms = least_times(system, tasks)
    since_ms = tasks.arrival_ms - tasks.arrival_ms[0]

    def last_served(work_ms: np.ndarray) -> float:
        """What arrives from some task on cannot be begun before that task arrives."""
        from_here_on = np.cumsum(np.where(done, work_ms, 0)[::-1])[::-1]
        from_here_on += since_ms
        return float(from_here_on.max(where=done, initial=0))

    limits = [float((since_ms + least_path_ms).max(where=done, initial=0)) + settings.decision_ms]
    del least_path_ms
    if settings.dispatch == "serial":
        limits.append(last_served(least_transfer_ms + settings.decision_ms))
    elif settings.decision_ms:
        limits.append(last_served(np.float64(settings.decision_ms)))  # type: ignore[arg-type]
    del least_transfer_ms
    for key in RESOURCES.values():
        pace = sum((getattr(node.type, key) + TOLERANCE) * node.type.speed_ghz for node in system.nodes)
        limits.append(last_served(getattr(tasks, key) * tasks.mcycles / pace))
    bound_ms, reached_ms = max(limits), makespan_ms(outcome)
    # A bound that is met exactly must not seem broken because it was summed in another order.
    slack_ms = ROUNDING * reached_ms + len(tasks) * math.ulp(float(tasks.arrival_ms[0]) + reached_ms)
    return reached_ms if 0 < bound_ms - reached_ms <= slack_ms else bound_ms
