"""The tasks that every policy meets in one replication."""

from edgesim.scenario.schema import Scenario
from edgesim.scenario.system import System
from edgesim.workload.poisson import draw_tasks
from edgesim.workload.table import TaskTable


def tasks_for(scenario: Scenario, system: System, replication: int, trace=None) -> TaskTable:
    return draw_tasks(scenario.workload, scenario.seed, replication)


def same_tasks_every_replication(scenario: Scenario) -> bool:
    return scenario.workload.trace is not None and scenario.workload.trace.limit is None
