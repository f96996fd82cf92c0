"""Where agents train and are validated: scenario files, variations of one scenario, or drawn systems."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from edgesim.randomness import stream
from edgesim.scenario.loading import load_scenario
from edgesim.scenario.schema import Scenario
from edgesim.scenario.sweep import sweep_points
from edgesim.scenario.system import build_system
from edgesim.scenario.training import Drawn
from edgesim.simulation.engine import Simulation
from edgesim.training.drawn import draw_scenario
from edgesim.workload.replication import read_traces, tasks_for
from edgesim.workload.table import TaskTable
from edgesim.workload.traces import trace_key

HELD_OUT = 0.2
"""The end of a trace that validates, and is never trained on, where one trace serves both."""


@dataclass(frozen=True, slots=True)
class Setting:
    scenario: Scenario
    trace: TaskTable | None = None


@dataclass(frozen=True, slots=True)
class Site:
    """One agent's environments. Its episodes take them in turn, or draw their own."""

    seed: int
    name: str
    """Names its random streams, which no run of a scenario shares."""
    settings: Sequence[Setting] = ()
    ranges: Drawn | None = None

    def simulation(self, number: int, tasks: int) -> Simulation:
        rng = stream(self.seed, "training", self.name, number)
        if self.ranges:
            setting = Setting(_drawn(self.ranges.model_dump_json(), self.seed, self.name, number))
        else:
            setting = self.settings[number % len(self.settings)]
        workload = setting.scenario.workload.model_copy(update={"tasks": tasks, "warmup_tasks": 0})
        scenario = setting.scenario.model_copy(update={"seed": int(rng.integers(2**62)), "workload": workload})
        system = build_system(scenario)
        if setting.trace is None:
            return Simulation(scenario, system, tasks_for(scenario, system, 0), 0)
        first = int(rng.integers(max(len(setting.trace) - tasks, 0), endpoint=True))
        return Simulation(scenario, system, _rows(setting.trace, slice(first, first + tasks)), 0)


@lru_cache(maxsize=64)
def _drawn(ranges: str, seed: int, name: str, number: int) -> Scenario:
    return draw_scenario(Drawn.model_validate_json(ranges), stream(seed, "system", name, number))


@dataclass(frozen=True, slots=True)
class Sites:
    agents: list[Site]
    validation: Site
    trace_sha256: list[str]
    sources: list[Scenario]
    """The files that the scenario lists."""


def sites_of(scenario: Scenario, federated: bool) -> Sites:
    training, seed = scenario.training, scenario.seed
    given, held_out = training.environments, training.validation
    files = {path: load_scenario(path) for listed in (given, held_out) if isinstance(listed, list) for path in listed}
    digests: list[str] = []

    def settings_in(paths: list[Path] | None) -> list[list[Setting]]:
        return [_settings(one, digests) for one in ([files[path] for path in paths] if paths else [scenario])]

    count = training.agents or (len(given) if isinstance(given, list) else 4)
    names = [f"agent {number}" for number in range(count if federated else 1)]
    if isinstance(given, Drawn):
        own = [[] if given.fresh else [Setting(_drawn(given.model_dump_json(), seed, name, 0))] for name in names]
        agents = [Site(seed, name, one, None if one else given) for name, one in zip(names, own, strict=True)]
        validation = Site(seed, "validation", _all(own), given if given.fresh else None)
    else:
        groups = settings_in(given)
        validation = Site(seed, "validation", [_part(one, 1 - HELD_OUT, 1) for one in _all(groups)])
        groups = [[one if held_out else _part(one, 0, 1 - HELD_OUT) for one in group] for group in groups]
        agents = [
            Site(seed, name, _all(groups[number % len(groups) :: len(names)])) for number, name in enumerate(names)
        ]
        if given is None:
            agents[1:] = [_varied(site, training.variation) for site in agents[1:]]
    if isinstance(held_out, Drawn):
        validation = Site(seed, "validation", ranges=held_out)
    elif held_out:
        validation = Site(seed, "validation", _all(settings_in(held_out)))
    return Sites(agents, validation, digests, list(files.values()))


def _all(groups: list[list[Setting]]) -> list[Setting]:
    return [setting for group in groups for setting in group]


def _settings(scenario: Scenario, digests: list[str]) -> list[Setting]:
    """One for each sweep point, in an order of which any stretch is a fair sample."""
    points = [point.scenario for point in sweep_points(scenario)]
    traces = read_traces(points)
    digests += [trace.sha256 for trace in traces.values()]
    settings = []
    for position in stream(scenario.seed, "training order").permutation(len(points)):
        point = points[position].model_copy(update={"policies": []})
        trace = traces[trace_key(point.workload.trace)] if point.workload.trace else None
        settings.append(Setting(point, tasks_for(point, build_system(point), 0, trace) if trace else None))
    return settings


def _rows(tasks: TaskTable, rows: slice) -> TaskTable:
    columns = {field.name: getattr(tasks, field.name) for field in dataclasses.fields(tasks)}
    cut: dict[str, Any] = {name: column[rows] for name, column in columns.items() if isinstance(column, np.ndarray)}
    return dataclasses.replace(tasks, **cut)


def _part(setting: Setting, start: float, end: float) -> Setting:
    if setting.trace is None:
        return setting
    first = int(start * len(setting.trace))
    return Setting(setting.scenario, _rows(setting.trace, slice(first, max(int(end * len(setting.trace)), first + 1))))


def _varied(site: Site, variation: float) -> Site:
    """The same factors at every sweep point. Capacities stay, so that every task still has its nodes."""

    def factor(*what: str) -> float:
        return stream(site.seed, "variation", site.name, *what).uniform(1 - variation, 1 + variation)

    settings = []
    for setting in site.settings:
        scenario = setting.scenario.model_copy(deep=True)
        for name, node_type in scenario.node_types.items():
            node_type.speed_ghz *= factor("speed", name)
            if node_type.max_exec_ms:
                node_type.max_exec_ms /= factor("speed", name)
        for name, group in scenario.clusters.items():
            latency_ms = scenario.network.latency_ms if group.latency_ms is None else group.latency_ms
            group.latency_ms = latency_ms * factor("latency", name)
        for name, task_type in (scenario.workload.types or {}).items():
            task_type.share *= factor("share", name)
        settings.append(Setting(scenario, setting.trace))
    return dataclasses.replace(site, settings=settings)
