"""Which nodes could hold which tasks, and how much of the system's capacity the tasks ask for."""

import math

import numpy as np
from numpy.typing import NDArray

from edgesim.scenario.schema import NodeType
from edgesim.scenario.system import System
from edgesim.workload.table import TaskTable

TOLERANCE = 1e-9
"""Needs fit within this, so that ten tasks of 0.1 cpu fill one core."""


def could_hold(node: NodeType, tasks: TaskTable) -> NDArray[np.bool_]:
    fits = tasks.cpu - TOLERANCE <= node.cpu
    fits &= tasks.memory_gb - TOLERANCE <= node.memory_gb
    fits &= tasks.disk_gb - TOLERANCE <= node.disk_gb
    if node.max_exec_ms is not None:
        fits &= tasks.mcycles / node.speed_ghz <= node.max_exec_ms + TOLERANCE
    return fits


def holdable(system: System, tasks: TaskTable) -> NDArray[np.bool_]:
    """Whether some node could hold each task. The others are rejected."""
    held = np.zeros(len(tasks), dtype=bool)
    for node_type in system.node_types.values():
        held |= could_hold(node_type, tasks)
    return held


def offered_load(system: System, tasks: TaskTable) -> float:
    """The cpu work of the tasks that some node could hold, over what the nodes can do while they arrive."""
    capacity = sum(node.type.cpu * node.type.speed_ghz for node in system.nodes)
    possible = capacity * float(tasks.arrival_ms[-1] - tasks.arrival_ms[0])
    work = float(np.sum(tasks.cpu * tasks.mcycles, where=holdable(system, tasks)))
    return work / possible if possible else math.nan
