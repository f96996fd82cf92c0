"""One replication's tasks out of a loaded trace: its slice, in the scenario's units and at its load."""

import dataclasses

import numpy as np

from edgesim.errors import InputError
from edgesim.scenario import limits
from edgesim.scenario.names import printable
from edgesim.scenario.schema import Scenario, Trace
from edgesim.scenario.system import System
from edgesim.workload.fit import offered_load
from edgesim.workload.table import DEFAULT_NEEDS, Column, TaskTable
from edgesim.workload.traces import LoadedTrace

LARGEST_AMOUNT = 1e18


def replay(scenario: Scenario, system: System, replication: int, loaded: LoadedTrace, named: bool = True) -> TaskTable:
    """Unless `named`, tasks are only numbered, which is quicker."""
    trace = scenario.workload.trace
    assert trace
    rows = _slice(scenario, trace, replication, len(loaded))
    count = rows.stop - rows.start
    columns = {key: np.broadcast_to(default, count) for key, default in DEFAULT_NEEDS.items()}
    columns |= {key: values[rows] for key, values in loaded.columns.items()}
    if trace.format != "csv" and rows.start:
        columns["arrival_ms"] = columns["arrival_ms"] - columns["arrival_ms"][0]
    for key, factor in _factors(scenario, trace, system, loaded).items():
        with np.errstate(over="ignore"):
            columns[key] = columns[key] * factor if factor != 1 else columns[key]
        _refuse_huge(scenario, "scale", key, columns[key])
    tasks = TaskTable(
        task=np.asarray(loaded.task[rows]) if named and loaded.task is not None else np.arange(rows.start, rows.stop),
        type_code=loaded.type_code[rows],
        type_names=loaded.type_names,
        **columns,
    )
    return tasks if trace.load is None else _at_load(scenario, system, tasks, trace.load, replication)


def _slice(scenario: Scenario, trace: Trace, replication: int, usable: int) -> slice:
    if trace.limit is None:
        if scenario.workload.warmup_tasks >= usable:
            place = scenario.locate("workload.warmup_tasks")
            raise InputError(f"{place}: leaves none of the trace's {usable:,} tasks to measure. Lower it.")
        return slice(0, usable)
    if (replication + 1) * trace.limit <= usable:
        return slice(replication * trace.limit, (replication + 1) * trace.limit)
    slices = max(replication + 1, scenario.replications)
    wanted = f"{slices:,} replications of {trace.limit:,} tasks need" if slices > 1 else "this needs"
    fewer = f", or replications to {usable // trace.limit:,}" if usable >= trace.limit else ""
    raise InputError(
        f"{scenario.locate('workload.trace.limit')}: {wanted} {slices * trace.limit:,} tasks, but the trace has "
        f"{usable:,} usable ones. Lower limit to {max(usable // slices, 1):,}{fewer}."
    )


def _factors(scenario: Scenario, trace: Trace, system: System, loaded: LoadedTrace) -> dict[str, float]:
    factors = dict.fromkeys(loaded.columns, 1.0) | {"mcycles": trace.reference_ghz}
    for need in loaded.normalised:
        factors[need] = max(getattr(node_type, need) for node_type in system.node_types.values())
    for key, factor in trace.scale.items():
        if key not in factors:
            place = scenario.locate(f"workload.trace.scale.{key}")
            raise InputError(
                f"{place}: {printable(trace.path.name)} has no {key}. Remove this, or map it under columns."
            )
        factors[key] *= factor
    return factors


def _at_load(scenario: Scenario, system: System, tasks: TaskTable, load: float, replication: int) -> TaskTable:
    as_recorded, first_ms = offered_load(system, tasks), tasks.arrival_ms[0]
    if not as_recorded > 0:
        cause = (
            "all arrive at once, so there is no gap to stretch. Remove load, or take more tasks"
            if tasks.arrival_ms[-1] == first_ms
            else "have no cpu work that a node could hold. Give the system larger nodes"
        )
        raise InputError(f"{scenario.locate('workload.trace.load')}: the tasks of replication {replication} {cause}.")
    with np.errstate(over="ignore", invalid="ignore"):
        arrival_ms = first_ms + (tasks.arrival_ms - first_ms) * (as_recorded / load)
    _refuse_huge(scenario, "load", "arrival_ms", arrival_ms)
    return dataclasses.replace(tasks, arrival_ms=arrival_ms)


def _refuse_huge(scenario: Scenario, option: str, key: str, values: Column) -> None:
    most = limits.LATEST_ARRIVAL_MS if key == "arrival_ms" else LARGEST_AMOUNT
    largest = np.fmax.reduce(values) if key == "deadline_ms" else values.max()
    if largest > most or (np.isnan(largest) and key != "deadline_ms"):
        hint = (
            "Raise load."
            if option == "load"
            else f"If it is in another unit, give a factor, as in scale: {{{key}: 0.001}}."
        )
        place = scenario.locate(f"workload.trace.{option}")
        raise InputError(f"{place}: the trace's {key} reaches {largest:g}, over the limit of {most:g}. {hint}")
