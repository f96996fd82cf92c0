"""A workload as weighted tasks that arrive at a mean rate, whether it is drawn or replayed."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from edgesim.randomness import stream
from edgesim.scenario.amounts import draw, mean
from edgesim.scenario.schema import Scenario, TaskType
from edgesim.scenario.system import System
from edgesim.workload.replay import replay
from edgesim.workload.table import Column, TaskTable
from edgesim.workload.traces import LoadedTrace

RESOURCES = ("cpu", "memory_gb", "disk_gb")
AMOUNTS = ("mcycles", *RESOURCES, "input_kb", "deadline_ms")
SAMPLE_SIZE = 20_000
MOST_SLICES = 20


@dataclass(frozen=True)
class Mix:
    tasks: TaskTable
    share: Column
    """Of all arrivals, what each row stands for."""
    work: dict[str, Column]
    """For each resource: share × need × mcycles."""
    input_kb: Column
    """Share × input."""


def total(values: Column, rows: NDArray[np.bool_]) -> float:
    return float((values * rows).sum())


def typical_tasks(types: dict[str, TaskType]) -> Mix:
    """As many of a rare type as of a common one, with weights that make every type's totals exact."""
    types = {name: one for name, one in types.items() if one.share}
    count, all_shares = max(SAMPLE_SIZE // len(types), 100), sum(one.share for one in types.values())
    shares = [one.share / all_shares for one in types.values()]

    def sample(key: str) -> Column:
        amounts = [getattr(one, key) for one in types.values()]
        rng = stream(0, "typical", key)
        return np.concatenate([draw(math.nan if amount is None else amount, rng, count) for amount in amounts])

    columns = {key: sample(key) for key in AMOUNTS}

    def weighted_product(*keys: str) -> Column:
        drawn = np.prod([columns[key] for key in keys], axis=0).reshape(len(types), count)
        exact = np.array([math.prod(mean(getattr(one, key)) for key in keys) for one in types.values()]) * shares
        totals = drawn.sum(axis=1)
        weighted: Column = drawn * (exact / np.where(totals, totals, 1))[:, None]
        return weighted.ravel()

    return Mix(
        _table(columns, np.repeat(np.arange(len(types)), count), tuple(types)),
        share=np.repeat(shares, count) / count,
        work={resource: weighted_product(resource, "mcycles") for resource in RESOURCES},
        input_kb=weighted_product("input_kb"),
    )


def replayed_tasks(scenario: Scenario, system: System, loaded: LoadedTrace) -> tuple[Mix, float]:
    """The first replications' tasks together, and how many arrive in a millisecond."""
    assert scenario.workload.trace
    count = min(scenario.replications, MOST_SLICES) if scenario.workload.trace.limit else 1
    slices = [replay(scenario, system, replication, loaded, named=False) for replication in range(count)]
    keys = [key for key in AMOUNTS if getattr(slices[0], key) is not None]
    columns = {key: np.concatenate([getattr(one, key) for one in slices]) for key in keys}
    tasks = _table(columns, np.concatenate([one.type_code for one in slices]), loaded.type_names)
    span_ms = sum(float(one.arrival_ms[-1] - one.arrival_ms[0]) for one in slices)
    share = np.broadcast_to(1 / len(tasks), len(tasks))
    work = {resource: share * columns[resource] * tasks.mcycles for resource in RESOURCES}
    return Mix(tasks, share, work, share * tasks.input_kb), len(tasks) / span_ms if span_ms else math.nan


def _table(columns: dict[str, Column], type_code: NDArray[np.integer], type_names: tuple[str, ...]) -> TaskTable:
    count = len(type_code)
    return TaskTable(np.arange(count), type_code.astype(np.int32), type_names, np.broadcast_to(0.0, count), **columns)
