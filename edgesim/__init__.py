"""A simulator of task scheduling at the edge."""

from importlib import import_module
from typing import TYPE_CHECKING

from edgesim.registration import register_environments as _register_environments

if TYPE_CHECKING:
    from edgesim.catalog import list_policies as list_policies
    from edgesim.catalog import list_scenarios as list_scenarios
    from edgesim.errors import InputError as InputError
    from edgesim.errors import RunError as RunError
    from edgesim.learning.hooks import Episode as Episode
    from edgesim.learning.hooks import LearningPolicy as LearningPolicy
    from edgesim.learning.hooks import Lesson as Lesson
    from edgesim.learning.model import Model as Model
    from edgesim.optimization import optimum as optimum
    from edgesim.running.report_files import report as report
    from edgesim.running.results import Results as Results
    from edgesim.running.runner import run as run
    from edgesim.running.stored import compare as compare
    from edgesim.running.stored import load_results as load_results
    from edgesim.running.stored import plot as plot
    from edgesim.scenario.schema import Scenario as Scenario
    from edgesim.scenario.training import RewardWeights as RewardWeights
    from edgesim.scenario.training import Training as Training
    from edgesim.simulation.policy import Pick as Pick
    from edgesim.simulation.policy import Policy as Policy
    from edgesim.simulation.policy import Wait as Wait
    from edgesim.simulation.task import FinishedTask as FinishedTask
    from edgesim.simulation.task import Task as Task
    from edgesim.simulation.views import Cluster as Cluster
    from edgesim.simulation.views import Gateway as Gateway
    from edgesim.simulation.views import Node as Node
    from edgesim.starter import init as init
    from edgesim.starter import json_schema as json_schema
    from edgesim.training import train as train
    from edgesim.validation import validate as validate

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
    "Episode": "learning.hooks",
    "LearningPolicy": "learning.hooks",
    "Lesson": "learning.hooks",
    "Model": "learning.model",
    "RewardWeights": "scenario.training",
    "Training": "scenario.training",
    "Results": "running.results",
    "compare": "running.stored",
    "init": "starter",
    "json_schema": "starter",
    "list_policies": "catalog",
    "list_scenarios": "catalog",
    "load_results": "running.stored",
    "optimum": "optimization",
    "plot": "running.stored",
    "report": "running.report_files",
    "run": "running.runner",
    "train": "training",
    "validate": "validation",
}
__all__ = list(_HOMES)
__version__ = "0.1.0"

_register_environments()

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'edgesim' has no attribute {name!r}")
        return getattr(import_module(f"edgesim.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
