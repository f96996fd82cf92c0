"""Checking a whole study: its file, its policies, its traces, and the load at each sweep point."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from edgesim.catalog import check_policies
from edgesim.errors import InputError
from edgesim.scenario.labels import Label
from edgesim.scenario.length import mean_rate_per_s
from edgesim.scenario.loading import ScenarioSource, load_scenario
from edgesim.scenario.schema import Scenario
from edgesim.scenario.sweep import Point, sweep_points
from edgesim.scenario.system import build_system
from edgesim.validation.demand import Mix, replayed_tasks, total, typical_tasks
from edgesim.validation.findings import Finding, findings
from edgesim.validation.loads import Pressure
from edgesim.workload.replication import read_traces
from edgesim.workload.traces import LoadedTrace, trace_key

MOST_ESTIMATED = 60
"""Of a larger sweep, this many points are estimated, evenly spread. All are checked."""


@dataclass(frozen=True)
class PointEstimate:
    labels: dict[str, Label]
    clusters: int
    nodes: int
    loads: dict[str, float]
    """On the gateway, links, cpu, memory and disk. NaN if all tasks arrive at once."""
    rejected_share: float
    findings: list[Finding]

    @property
    def saturated(self) -> list[str]:
        return [part for part, load in self.loads.items() if load >= 1]


@dataclass(frozen=True, repr=False)
class Validation:
    scenario: Scenario
    point_count: int
    runs: int
    tasks: int
    """In all runs together."""
    traces: dict[str, LoadedTrace]
    """By path."""
    points: list[PointEstimate]

    def __repr__(self) -> str:
        from edgesim.validation.printing import as_text

        return as_text(self)


def validate(
    scenario: ScenarioSource, overrides: Mapping[str, Any] | None = None, policies: Iterable[Any] | None = None
) -> Validation:
    """Check all that a run would, and estimate the load. One `InputError` lists every mistake."""
    scenario = load_scenario(scenario, overrides, policies)
    points = sweep_points(scenario)
    traces = _check_files(scenario, points)
    runs_each = len(scenario.policies) * scenario.replications
    spread = np.linspace(0, len(points) - 1, min(len(points), MOST_ESTIMATED)).round().astype(int)
    mixes: dict[str, Mix] = {}
    used = (point.scenario.workload.trace for point in points)
    return Validation(
        scenario,
        point_count=len(points),
        runs=runs_each * len(points),
        tasks=runs_each * sum(_tasks_in_a_run(point.scenario, traces) for point in points),
        traces={str(trace.path): traces[trace_key(trace)] for trace in used if trace},
        points=[_estimate(points[position], traces, mixes) for position in spread],
    )


def _check_files(scenario: Scenario, points: list[Point]) -> dict[Hashable, LoadedTrace]:
    problems, traces = [], {}
    try:
        check_policies(scenario, points)
    except InputError as error:
        problems.append(str(error))
    try:
        traces = read_traces(point.scenario for point in points)
    except InputError as error:
        problems.append(str(error))
    for key in ("environments", "validation"):
        files = getattr(scenario.training, key)
        for position, file in enumerate(files if isinstance(files, list) else ()):
            try:
                load_scenario(file)
            except InputError as error:
                problems.append(f"{scenario.locate(f'training.{key}.{position}')}: {error}")
    if problems:
        raise InputError("\n".join(problems))
    return traces


def _tasks_in_a_run(scenario: Scenario, traces: dict[Hashable, LoadedTrace]) -> int:
    trace = scenario.workload.trace
    return (trace.limit or len(traces[trace_key(trace)])) if trace else scenario.workload.tasks or 0


def _estimate(point: Point, traces: dict[Hashable, LoadedTrace], mixes: dict[str, Mix]) -> PointEstimate:
    scenario, workload = point.scenario, point.scenario.workload
    system = build_system(scenario)
    if workload.trace:
        mix, per_ms = replayed_tasks(scenario, system, traces[trace_key(workload.trace)])
    else:
        assert workload.types
        assert workload.rate_per_s
        if (types := repr(workload.types)) not in mixes:
            mixes[types] = typical_tasks(workload.types)
        mix, per_ms = mixes[types], mean_rate_per_s(workload.rate_per_s) / 1000
    pressure = Pressure(scenario, system, mix, per_ms)
    loads = pressure.loads()
    return PointEstimate(
        point.labels,
        clusters=len(system.clusters),
        nodes=len(system.nodes),
        loads=loads,
        rejected_share=total(mix.share, ~pressure.held),
        findings=findings(pressure, loads, _tasks_in_a_run(scenario, traces)),
    )
