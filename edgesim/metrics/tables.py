"""One run's rows of `runs.csv`, `nodes.csv` and `tasks.csv`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from edgesim.metrics.catalog import COUNTS, METRICS, NODE_COLUMNS, TASK_COLUMNS
from edgesim.metrics.nodes import node_figures, system_figures
from edgesim.metrics.run import task_figures
from edgesim.simulation.outcome import STATUSES, Outcome


def run_tables(outcome: Outcome, keep_tasks: bool) -> dict[str, pa.Table]:
    """Every run gives the same columns. What is missing is null, never NaN."""
    by_node = node_figures(outcome)
    figures = task_figures(outcome) | system_figures(outcome, by_node)
    nodes = outcome.system.nodes
    names = {
        "cluster": [node.cluster for node in nodes],
        "node": [node.name for node in nodes],
        "node_type": [node.type_name for node in nodes],
    }
    tables = {
        "runs": pa.table(
            {name: _column(np.array([figures.get(name)], dtype=int if name in COUNTS else float)) for name in METRICS}
        ),
        "nodes": pa.table({name: names[name] if name in names else _column(by_node[name]) for name in NODE_COLUMNS}),
    }
    if keep_tasks:
        tables["tasks"] = _task_table(outcome)
    return tables


def _task_table(outcome: Outcome) -> pa.Table:
    tasks, system = outcome.tasks, outcome.system
    derived = {
        "task": _column(tasks.task),
        "type": _named(tasks.type_code, tasks.type_names),
        "status": _named(outcome.status, STATUSES),
        "cluster": _named(outcome.cluster, [cluster.name for cluster in system.clusters]),
        "node": _named(outcome.node, [node.name for node in system.nodes]),
        "delay_ms": _column(outcome.finish_ms - tasks.arrival_ms),
    }
    if tasks.deadline_ms is None:
        derived["deadline_ms"] = pa.nulls(len(tasks), pa.float64())
    return pa.table(
        {
            name: derived[name]
            if name in derived
            else _column(getattr(tasks if hasattr(tasks, name) else outcome, name))
            for name in TASK_COLUMNS
        }
    )


def _column(values: NDArray[Any]) -> pa.Array:
    return pa.array(values, from_pandas=True)


def _named(codes: NDArray[Any], names: Sequence[str]) -> pa.Array:
    indices = pa.array(codes.astype(np.int32, copy=False), mask=codes < 0)
    return pa.DictionaryArray.from_arrays(indices, pa.array(names, pa.string()))
