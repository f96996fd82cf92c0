"""The tasks that every policy meets in one replication."""

from collections.abc import Hashable, Iterable

from edgesim.errors import InputError
from edgesim.scenario.length import length_problems
from edgesim.scenario.schema import Scenario
from edgesim.scenario.system import System, build_system
from edgesim.workload.poisson import draw_tasks
from edgesim.workload.replay import replay
from edgesim.workload.table import TaskTable
from edgesim.workload.traces import LoadedTrace, read_trace, trace_key


def tasks_for(scenario: Scenario, system: System, replication: int, trace: LoadedTrace | None = None) -> TaskTable:
    """`trace` saves reading the scenario's trace again."""
    if scenario.workload.trace is None:
        return draw_tasks(scenario.workload, scenario.seed, replication)
    return replay(scenario, system, replication, trace or read_trace(scenario.workload.trace, scenario.locate))


def same_tasks_every_replication(scenario: Scenario) -> bool:
    return scenario.workload.trace is not None and scenario.workload.trace.limit is None


def read_traces(scenarios: Iterable[Scenario]) -> dict[Hashable, LoadedTrace]:
    """Each trace once, by its `trace_key`. One `InputError` names all that would stop a replication later."""
    loaded: dict[Hashable, LoadedTrace] = {}
    unreadable, checked, problems = set(), set(), []
    for scenario in scenarios:
        if (trace := scenario.workload.trace) is None or (key := trace_key(trace)) in unreadable:
            continue
        try:
            if key not in loaded:
                unreadable.add(key)
                loaded[key] = read_trace(trace, scenario.locate)
                unreadable.remove(key)
            if (settings := repr((scenario.workload, scenario.node_types, scenario.clusters))) not in checked:
                checked.add(settings)
                system = build_system(scenario)
                for replication in reversed(range(scenario.replications if trace.limit else 1)):
                    tasks = replay(scenario, system, replication, loaded[key], named=False)
                    for where, text in length_problems(scenario, tasks.arrival_ms[-1] - tasks.arrival_ms[0]):
                        raise InputError(f"{scenario.locate(where)}: {text}")
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise InputError("\n".join(dict.fromkeys(problems)))
    return loaded
