"""The workloads of a scenario that can be solved, and the reasons why some cannot."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from edgesim.errors import InputError
from edgesim.optimization.problem import Problem, round_problem
from edgesim.scenario.schema import Scenario
from edgesim.scenario.sweep import Point
from edgesim.scenario.system import System, build_system
from edgesim.workload.fit import holdable
from edgesim.workload.replication import read_traces, tasks_for
from edgesim.workload.table import TaskTable
from edgesim.workload.traces import trace_key

MOST_TASKS = 500


@dataclass(frozen=True, slots=True)
class Instance:
    """One replication at one sweep point."""

    labels: dict[str, Any]
    replication: int
    system: System
    tasks: TaskTable
    problem: Problem

    def task_row(self, row: int, node: tuple[int, int], pick: int, start: int) -> dict[str, Any]:
        """A placement of the problem's `row`, in the columns of `tasks.csv`."""
        problem, tasks = self.problem, self.tasks
        position = np.flatnonzero(holdable(self.system, tasks))[row]
        group = problem.groups[node[0]]
        cluster = self.system.clusters[group.cluster]
        ticks = {"dispatched_ms": pick, "start_ms": start, "finish_ms": start + group.kind.execution[row]}
        return {
            "task": tasks.task[position],
            "cluster": cluster.name,
            "node": [one.name for one in cluster.nodes if one.type_name == group.type_name][node[1]],
            "arrival_ms": tasks.arrival_ms[position],
            **{column: tasks.arrival_ms[0] + time * problem.tick_ms for column, time in ticks.items()},
        }


def instances_of(scenario: Scenario, points: list[Point]) -> list[list[Instance]]:
    """For each point, one for each replication."""
    traces = read_traces(point.scenario for point in points)
    instances = []
    for point in points:
        settings, system, trace = point.scenario, build_system(point.scenario), None
        _refuse_losses(scenario, settings, system)
        if source := settings.workload.trace:
            trace = traces[trace_key(source)]
            _refuse_long(scenario, "workload.trace.limit", source.limit or trace.rows)
        else:
            _refuse_long(scenario, "workload.tasks", settings.workload.tasks or 0)
        workloads = [tasks_for(settings, system, number, trace) for number in range(settings.replications)]
        instances.append(
            [
                Instance(dict(point.labels), number, system, tasks, round_problem(settings, system, tasks))
                for number, tasks in enumerate(workloads)
            ]
        )
    return instances


def _refuse_losses(scenario: Scenario, settings: Scenario, system: System) -> None:
    """A policy that loses tasks is measured on fewer of them, so it could seem to beat any bound."""
    causes = [
        (f"node_types.{name}.mtbf_ms", "nodes fail", "Remove mtbf_ms and repair_ms")
        for name, node_type in system.node_types.items()
        if node_type.mtbf_ms is not None
    ]
    if settings.outages:
        causes.append(("outages", "nodes go down", "Remove them, or add --set 'outages=[]'"))
    if settings.queues.overflow == "drop":
        causes.append(("queues.overflow", "tasks can be dropped", "Add --set queues.overflow=wait"))
    if causes:
        lines = [f"{scenario.locate(key)}: there is no optimum where {cause}. {fix}." for key, cause, fix in causes]
        raise InputError("\n".join(lines))


def _refuse_long(scenario: Scenario, key: str, count: int) -> None:
    if count > MOST_TASKS:
        raise InputError(
            f"{scenario.locate(key)}: found {count:,} tasks, but the optimum takes at most {MOST_TASKS}, "
            f"and is seldom proven for more than 20. Try --set {key}=12."
        )
