"""A simulator of task scheduling at the edge."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from edgesim.errors import InputError as InputError
    from edgesim.errors import RunError as RunError
    from edgesim.scenario.schema import Scenario as Scenario
    from edgesim.simulation.policy import Pick as Pick
    from edgesim.simulation.policy import Policy as Policy
    from edgesim.simulation.policy import Wait as Wait
    from edgesim.simulation.task import FinishedTask as FinishedTask
    from edgesim.simulation.task import Task as Task
    from edgesim.simulation.views import Cluster as Cluster
    from edgesim.simulation.views import Gateway as Gateway
    from edgesim.simulation.views import Node as Node

# Imported on first use, so that `edgesim --help` does not wait for pandas.
_HOMES = {
    "Cluster": "simulation.views",
    "FinishedTask": "simulation.task",
    "Gateway": "simulation.views",
    "InputError": "errors",
    "Node": "simulation.views",
    "Pick": "simulation.policy",
    "Policy": "simulation.policy",
    "RunError": "errors",
    "Scenario": "scenario.schema",
    "Task": "simulation.task",
    "Wait": "simulation.policy",
}
__all__ = list(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'edgesim' has no attribute {name!r}")
        return getattr(import_module(f"edgesim.{_HOMES[name]}"), name)
