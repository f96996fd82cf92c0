"""Small tables that describe one run for the report. Their size does not depend on the number of tasks."""

import numpy as np
import pyarrow as pa

from edgesim.metrics.nodes import RESOURCES, makespan_ms, node_figures
from edgesim.simulation.outcome import Outcome
from edgesim.workload.table import Column

DETAILS = ("delays", "queues", "timeline", "interruptions", "node_use")
MAX_DETAILED_POINTS = 32
QUEUES = {
    "at_source": "at the source",
    "in_backlog": "in the backlog",
    "in_global_queue": "in the global queue",
    "in_cluster_queues": "in cluster queues",
}
_DELAY_SHARES = np.array([*range(0, 900, 20), *range(900, 990, 10), *range(990, 1001)]) / 1000
_TIME_STEPS = 100
_MOST_NODE_ROWS = 512
_MOST_INTERRUPTIONS = 1000
_CHUNK = 1_000_000


def detailed_points(count: int) -> set[int]:
    """The sweep points that keep details: all of a small sweep, and an even spread of a large one."""
    return set(np.linspace(0, count - 1, min(count, MAX_DETAILED_POINTS)).round().astype(int).tolist())


def timeline_length(nodes: int) -> int:
    """How many tasks a timeline holds, at most."""
    return min(max(4 * nodes, 200), 1000)


def detail_tables(outcome: Outcome) -> dict[str, pa.Table]:
    """Times count from the first arrival."""
    origin_ms = float(outcome.tasks.arrival_ms[0])
    timeline = _first_tasks_to_start(outcome, origin_ms)
    return {
        "delays": _delay_quantiles(outcome),
        "queues": _queue_lengths(outcome, origin_ms),
        "timeline": timeline,
        "interruptions": _interruptions(outcome, origin_ms, timeline["finish_ms"].to_numpy().max(initial=0)),
        "node_use": _node_use(outcome),
    }


def _delay_quantiles(outcome: Outcome) -> pa.Table:
    delays = (outcome.finish_ms - outcome.tasks.arrival_ms)[outcome.scenario.workload.warmup_tasks :]
    delays = delays[~np.isnan(delays)]
    if not len(delays):
        return pa.table({"share_within": delays, "delay_ms": delays})
    return pa.table({"share_within": _DELAY_SHARES, "delay_ms": np.quantile(delays, _DELAY_SHARES)})


def _queue_lengths(outcome: Outcome, origin_ms: float) -> pa.Table:
    """The time-average number of tasks in each queue, over equal steps of the makespan."""
    span_ms = makespan_ms(outcome)
    if not span_ms > 0:
        return pa.table({name: np.empty(0) for name in ("time_ms", *QUEUES)})
    step_ms = span_ms / _TIME_STEPS
    stays = [
        (outcome.tasks.arrival_ms, outcome.admitted_ms),
        (outcome.admitted_ms, outcome.queued_ms),
        (outcome.queued_ms, outcome.dispatched_ms),
        (outcome.delivered_ms, outcome.start_ms),
    ]
    columns = {"time_ms": (np.arange(_TIME_STEPS) + 0.5) * step_ms}
    for name, (entered, left) in zip(QUEUES, stays, strict=True):
        length = np.zeros(_TIME_STEPS)
        for first in range(0, len(entered), _CHUNK):
            enters, leaves = ((times[first : first + _CHUNK] - origin_ms) / step_ms for times in (entered, left))
            waited = leaves > enters
            length += _mean_count_so_far(enters[waited]) - _mean_count_so_far(leaves[waited])
        columns[name] = np.maximum(length, 0).round(6)
    return pa.table(columns)


def _mean_count_so_far(moments: Column) -> Column:
    """For each step, the time-average number of moments (given in steps) that have passed."""
    moments = np.minimum(moments, _TIME_STEPS)
    step = np.minimum(moments.astype(np.intp), _TIME_STEPS - 1)
    by_end_of_step = np.bincount(step, minlength=_TIME_STEPS).cumsum()
    return np.asarray(by_end_of_step - np.bincount(step, moments - step, _TIME_STEPS), dtype=np.float64)


def _first_tasks_to_start(outcome: Outcome, origin_ms: float) -> pa.Table:
    length = timeline_length(len(outcome.system.nodes))
    rows = np.flatnonzero(~np.isnan(outcome.finish_ms))
    starts = outcome.start_ms[rows]
    if len(rows) > length:
        rows = rows[starts <= np.partition(starts, length - 1)[length - 1]]
    rows = rows[np.argsort(outcome.start_ms[rows], kind="stable")[:length]]
    types = [outcome.tasks.type_names[code] for code in outcome.tasks.type_code[rows]]
    return pa.table(
        {
            "node_position": outcome.node[rows].astype(np.int64),
            "type": pa.array(types, pa.string()),
            "start_ms": outcome.start_ms[rows] - origin_ms,
            "finish_ms": outcome.finish_ms[rows] - origin_ms,
        }
    )


def _interruptions(outcome: Outcome, origin_ms: float, until_ms: float) -> pa.Table:
    """The nodes' spells down, and the attempts that these cut short, as far as the timeline goes."""
    lost = np.array(outcome.lost_attempts, dtype=float).reshape(-1, 4)[:, 1:]
    spells = np.concatenate([lost, np.array(outcome.downtime, dtype=float).reshape(-1, 3)])
    start_ms, end_ms = np.clip(spells[:, 1:] - origin_ms, 0, until_ms).T
    rows = np.flatnonzero(start_ms < end_ms)
    rows = rows[np.argsort(start_ms[rows], kind="stable")[:_MOST_INTERRUPTIONS]]
    return pa.table(
        {
            "node_position": spells[rows, 0].astype(np.int64),
            "interruption": pa.array(np.where(rows < len(lost), "lost attempt", "node down"), pa.string()),
            "start_ms": start_ms[rows],
            "finish_ms": end_ms[rows],
        }
    )


def _node_use(outcome: Outcome) -> pa.Table:
    """A row per node or, in a very large system, per group of neighbours, from `node_position` up to the next row's."""
    figures, count = node_figures(outcome), len(outcome.system.nodes)
    firsts = np.arange(0, count, -(-count // _MOST_NODE_ROWS))
    columns = {"node_position": firsts}
    for name in (f"{resource}_utilization" for resource in RESOURCES):
        measured = np.add.reduceat(~np.isnan(figures[name]), firsts, dtype=np.int64)
        means = np.add.reduceat(np.nan_to_num(figures[name]), firsts) / np.maximum(measured, 1)
        columns[name] = pa.array(means, mask=measured == 0)
    return pa.table(columns)
