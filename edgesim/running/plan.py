"""Which runs a scenario asks for, in the order of the result files, and how they are grouped into batches."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from edgesim.catalog import check_policies, distinct_choices, resolve_policy
from edgesim.metrics.details import detailed_points
from edgesim.running.kit import PolicyKit
from edgesim.running.layout import leading_columns
from edgesim.scenario.schema import Scenario
from edgesim.scenario.sweep import Point, sweep_points
from edgesim.simulation.driver import picks_in_batches
from edgesim.workload.replication import read_traces
from edgesim.workload.traces import LoadedTrace, trace_key

MOST_RUNS_IN_A_BATCH = 32
_MOST_TASKS_IN_TURN = 50_000
"""Of runs simulated one after another: this much is lost to a crash, and is waited for at the end of a sweep."""
_MOST_TASKS_TOGETHER = 2_000_000
"""Of runs whose policy picks for all of them at once, so that all are in memory."""
_BATCHES_OF_A_SMALL_STUDY = 16


class Slot(NamedTuple):
    """One run's place in the study."""

    position: int
    point: int
    policy: str
    replication: int
    tasks: int


@dataclass(frozen=True, slots=True, eq=False)
class Batch:
    """Runs of one policy. They depend on the scenario alone, and never on the workers or the other policies."""

    slots: tuple[Slot, ...]
    together: bool

    @property
    def tasks(self) -> int:
        return sum(slot.tasks for slot in self.slots)


@dataclass(frozen=True)
class Plan:
    scenario: Scenario
    points: Sequence[Point]
    labels: pa.Table
    """A row per point, with a column per sweep key."""
    traces: dict[Hashable, LoadedTrace]
    kit: PolicyKit
    slots: list[Slot]
    batches: list[Batch]
    detailed: set[int]
    """The points whose first replication is described for the report."""

    @property
    def trace_files(self) -> list[tuple[Path, LoadedTrace]]:
        named = (point.scenario.workload.trace for point in self.points)
        paths = {trace_key(trace): trace.path for trace in named if trace}
        return [(path, self.traces[key]) for key, path in paths.items()]

    @property
    def input_files(self) -> list[Path]:
        scenario = [self.scenario.file] if self.scenario.file else []
        return [*scenario, *(path for path, _ in self.trace_files), *self.kit.data_sha256]

    def leading(self, table: str, positions: NDArray[np.int64]) -> pa.Table:
        """The first columns of a table whose rows are of the runs at these positions."""
        slots = pa.table(dict(zip(Slot._fields, zip(*self.slots, strict=True), strict=True)))
        columns = {key: self.labels[key].take(slots["point"]) for key in self.labels.column_names}
        return pa.table(columns | {name: slots[name] for name in leading_columns(table)}).take(positions)


def make_plan(scenario: Scenario) -> Plan:
    """Reads every trace and builds every policy once, so that bad input is found before anything starts."""
    points = sweep_points(scenario)
    check_policies(scenario, points)
    traces = read_traces([point.scenario for point in points])
    slots: list[Slot] = []
    for number, point in enumerate(points):
        tasks = _task_count(point.scenario, traces)
        for entry in point.scenario.policies:
            for replication in range(point.scenario.replications):
                slots.append(Slot(len(slots), number, entry.name, replication, tasks))
    choices = distinct_choices(points)
    together = {name for name, _, choice in choices if picks_in_batches(resolve_policy(choice.use))}
    kit = PolicyKit([choice for _, _, choice in choices])
    labels = pa.table({key: [point.labels[key] for point in points] for key in points[0].labels})
    return Plan(scenario, points, labels, traces, kit, slots, _batches(slots, together), detailed_points(len(points)))


def _task_count(scenario: Scenario, traces: dict[Hashable, LoadedTrace]) -> int:
    trace = scenario.workload.trace
    if trace is None:
        return scenario.workload.tasks or 0
    return trace.limit or len(traces[trace_key(trace)])


def _batches(slots: list[Slot], together: set[str]) -> list[Batch]:
    """In the order in which to start them: the long ones that advance together, then the rest as the files go."""
    groups: list[list[Slot]] = []
    for policy, own in groupby(sorted(slots, key=lambda slot: slot.policy), lambda slot: slot.policy):
        runs = list(own)
        if policy in together:
            runs.sort(key=lambda slot: -slot.tasks)  # Runs of like length keep a batch full to its end.
            size, most_tasks = ceil(len(runs) / ceil(len(runs) / MOST_RUNS_IN_A_BATCH)), _MOST_TASKS_TOGETHER
        else:
            size = min(ceil(len(runs) / _BATCHES_OF_A_SMALL_STUDY), MOST_RUNS_IN_A_BATCH)
            most_tasks = _MOST_TASKS_IN_TURN
        groups += _split(runs, size, most_tasks)

    def urgency(group: list[Slot]) -> tuple[int, int]:
        return -sum(slot.tasks for slot in group) * (group[0].policy in together), group[0].position

    return [Batch(tuple(group), group[0].policy in together) for group in sorted(groups, key=urgency)]


def _split(slots: list[Slot], most_runs: int, most_tasks: int) -> Iterator[list[Slot]]:
    group: list[Slot] = []
    tasks = 0
    for slot in slots:
        if group and (len(group) == most_runs or tasks + slot.tasks > most_tasks):
            yield group
            group, tasks = [], 0
        group.append(slot)
        tasks += slot.tasks
    yield group
