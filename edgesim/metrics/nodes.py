"""What each node did over a run's makespan."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edgesim.simulation.outcome import DONE, Outcome
from edgesim.workload.table import Column

RESOURCES = {"cpu": "cpu", "memory": "memory_gb", "disk": "disk_gb"}
MS_PER_HOUR = 3_600_000


def makespan_ms(outcome: Outcome) -> float:
    return float(np.fmax.reduce(outcome.finish_ms) - outcome.tasks.arrival_ms[0])


def of_each_node(outcome: Outcome, key: str) -> Column:
    """A key of the nodes' types, NaN where it is not set."""
    return np.array([getattr(node.type, key) for node in outcome.system.nodes], dtype=float)


def node_figures(outcome: Outcome) -> dict[str, NDArray[Any]]:
    tasks, count = outcome.tasks, len(outcome.system.nodes)
    span_ms = makespan_ms(outcome)
    first_ms = float(tasks.arrival_ms[0])
    done = outcome.status == DONE
    node = np.where(done, outcome.node, count).astype(np.intp)
    held_ms = outcome.finish_ms - outcome.start_ms
    lost = np.array(outcome.lost_attempts, dtype=float).reshape(-1, 4)
    lost_task, lost_node = lost[:, 0].astype(int), lost[:, 1].astype(int)
    down = np.array(outcome.downtime, dtype=float).reshape(-1, 3)

    def within_makespan(spells: NDArray[np.float64]) -> Column:
        return np.diff(np.clip(spells, first_ms, first_ms + span_ms))[:, 0]

    def use(needs: Column, lost_ms: Column) -> Column:
        finished = np.bincount(node, needs * held_ms, count + 1)[:count]
        return np.add(finished, np.bincount(lost_node, needs[lost_task] * lost_ms, count), dtype=float)

    figures: dict[str, NDArray[Any]] = {"tasks": np.bincount(node, minlength=count + 1)[:count]}
    for name, key in RESOURCES.items():
        used = use(getattr(tasks, key), within_makespan(lost[:, 2:]))
        figures[f"{name}_utilization"] = _share(used, of_each_node(outcome, key) * span_ms)
    up_ms = span_ms - np.bincount(down[:, 0].astype(int), within_makespan(down[:, 1:]), count)
    idle_w, busy_w = of_each_node(outcome, "idle_w"), of_each_node(outcome, "busy_w")
    idle_w, busy_w = np.where(np.isnan(idle_w), 0 * busy_w, idle_w), np.where(np.isnan(busy_w), idle_w, busy_w)
    busy_ms = np.nan_to_num(figures["cpu_utilization"]) * span_ms
    figures["energy_j"] = (idle_w * up_ms + (busy_w - idle_w) * busy_ms) / 1000
    price = of_each_node(outcome, "price_per_cpu_hour")
    figures["cost"] = price if np.isnan(price).all() else price * use(tasks.cpu, lost[:, 3] - lost[:, 2]) / MS_PER_HOUR
    figures["availability"] = _share(up_ms, np.full(count, span_ms))
    return figures


def system_figures(outcome: Outcome, nodes: dict[str, NDArray[Any]]) -> dict[str, float]:
    """The nodes' figures, over the whole system."""
    figures = {"availability": float(nodes["availability"].mean())}
    for name, key in RESOURCES.items():
        capacity = of_each_node(outcome, key)
        has_any = capacity > 0
        shares = nodes[f"{name}_utilization"][has_any]
        figures[f"{name}_utilization"] = (
            float(np.average(shares, weights=capacity[has_any])) if len(shares) else math.nan
        )
    for name in ("energy_j", "cost"):
        figures[name] = math.nan if np.isnan(nodes[name]).all() else float(np.nansum(nodes[name]))
    return figures


def _share(part: NDArray[Any], whole: NDArray[Any]) -> Column:
    shares = np.full(len(part), np.nan)
    np.divide(part, whole, out=shares, where=whole > 0)
    return shares
