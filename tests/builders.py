"""Small scenarios and runs for tests."""

import numpy as np

from edgesim.metrics.tables import run_tables
from edgesim.scenario.loading import load_scenario
from edgesim.scenario.system import build_system
from edgesim.simulation.driver import Run, drive
from edgesim.simulation.engine import Simulation
from edgesim.workload.replication import tasks_for
from edgesim.workload.table import TaskTable


def scenario(**sections):
    """One node of one core at 1 GHz, unless `sections` say otherwise."""
    return load_scenario(
        {
            "node_types": {"basic": {"speed_ghz": 1, "cpu": 1, "memory_gb": 8, "disk_gb": 8}},
            "clusters": {"edge": {"nodes": {"basic": 1}}},
            "workload": {"tasks": 10, "rate_per_s": 100, "types": {"job": {"mcycles": 5}}},
            "policies": ["round-robin"],
        }
        | sections
    )


def task_table(rows):
    """From dicts with `arrival_ms` and `mcycles`, in order of arrival."""

    def column(key, default):
        return np.array([row.get(key, default) for row in rows], dtype=float)

    defaults = {"arrival_ms": None, "mcycles": None, "cpu": 1, "memory_gb": 0, "disk_gb": 0, "input_kb": 0}
    return TaskTable(
        task=np.arange(len(rows)),
        type_code=np.zeros(len(rows), dtype=np.int32),
        type_names=("job",),
        deadline_ms=column("deadline_ms", None) if any("deadline_ms" in row for row in rows) else None,
        **{key: column(key, default) for key, default in defaults.items()},
    )


def simulate(settings, policy, rows=None, replication=0, cluster_policy=None):
    """The `Outcome` of a policy object on `rows`, or on the scenario's own workload."""
    system = build_system(settings)
    tasks = tasks_for(settings, system, replication) if rows is None else task_table(rows)
    return drive(
        [Run(Simulation(settings, system, tasks, replication), type(policy).__name__, policy, cluster_policy or policy)]
    )[0]


def task_records(outcome):
    """The rows of `tasks.csv`, as dicts."""
    return run_tables(outcome, keep_tasks=True)["tasks"].to_pylist()


def columns(outcome):
    """The columns of `tasks.csv`, as lists."""
    return run_tables(outcome, keep_tasks=True)["tasks"].to_pydict()


def run_figures(outcome):
    """The row of `runs.csv`."""
    return run_tables(outcome, keep_tasks=False)["runs"].to_pylist()[0]
