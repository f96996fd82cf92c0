"""The figures of one run, from its tasks' times."""

import math

import numpy as np

from edgesim.metrics.bound import makespan_bound_ms
from edgesim.metrics.catalog import WAITS
from edgesim.metrics.nodes import makespan_ms
from edgesim.simulation.outcome import DONE, REJECTED, STATUSES, Outcome
from edgesim.workload.fit import offered_load


def task_figures(outcome: Outcome) -> dict[str, float]:
    """A figure with nothing to measure is NaN or absent."""
    tasks = outcome.tasks
    counts = dict(zip(STATUSES, np.bincount(outcome.status, minlength=len(STATUSES)).tolist(), strict=True))
    span_ms = makespan_ms(outcome)
    rejected_work = float(np.sum(tasks.cpu * tasks.mcycles, where=outcome.status == REJECTED))
    return {
        "tasks": len(tasks),
        **counts,
        "retries": len(outcome.lost_attempts) - counts["failed"],
        "offered_load": offered_load(outcome.system, tasks),
        "rejected_work_share": _ratio(rejected_work, float(np.sum(tasks.cpu * tasks.mcycles))),
        "makespan_ms": span_ms,
        "makespan_bound_ms": makespan_bound_ms(outcome),
        "throughput_per_s": _ratio(counts["done"] * 1000, span_ms),
        "deadline_miss_rate": deadline_miss_rate(outcome),
        **_delay_figures(outcome),
    }


def deadline_miss_rate(outcome: Outcome) -> float:
    tasks = outcome.tasks
    if tasks.deadline_ms is None:
        return math.nan
    with_deadline = int(np.count_nonzero(~np.isnan(tasks.deadline_ms)))
    in_time = int(np.count_nonzero(outcome.finish_ms - tasks.arrival_ms <= tasks.deadline_ms))
    return _ratio(with_deadline - in_time, with_deadline)


def _delay_figures(outcome: Outcome) -> dict[str, float]:
    arrival_ms, warmup = outcome.tasks.arrival_ms, outcome.scenario.workload.warmup_tasks
    done = outcome.status[warmup:] == DONE
    count = int(np.count_nonzero(done))
    if not count:
        return {}
    measured = slice(warmup, None) if count == len(done) else warmup + np.flatnonzero(done)

    def between(begin: np.ndarray, end: np.ndarray) -> np.ndarray:
        elapsed: np.ndarray = end[measured] - begin[measured]
        return elapsed

    stages = (
        (arrival_ms, outcome.admitted_ms),
        (outcome.admitted_ms, outcome.queued_ms),
        (outcome.queued_ms, outcome.dispatched_ms),
        (outcome.delivered_ms, outcome.start_ms),
    )
    figures = {}
    for name, stage in zip(WAITS, stages, strict=True):
        figures[f"total_{name}"] = float(between(*stage).sum())
        figures[f"mean_{name}"] = figures[f"total_{name}"] / count
    decision_ms = figures["mean_decision_ms"] = float(outcome.scenario.gateway.decision_ms)
    figures["mean_transfer_ms"] = float(between(outcome.dispatched_ms + decision_ms, outcome.delivered_ms).mean())
    exec_ms, delay_ms = between(outcome.start_ms, outcome.finish_ms), between(arrival_ms, outcome.finish_ms)
    mean_exec_ms = figures["mean_exec_ms"] = float(exec_ms.mean())
    figures["mean_delay_ms"] = float(delay_ms.mean())
    if mean_exec_ms:
        np.maximum(exec_ms, mean_exec_ms / 100, out=exec_ms)
        figures["mean_slowdown"] = float(np.divide(delay_ms, exec_ms, out=exec_ms).mean())
    if count >= 4:
        _, second, _, last = np.array_split(delay_ms, 4)
        figures["delay_drift"] = _ratio(float(last.mean()), float(second.mean()))
    percentiles = np.percentile(delay_ms, (50, 95, 99), overwrite_input=True).tolist()
    figures.update(zip(("p50_delay_ms", "p95_delay_ms", "p99_delay_ms"), percentiles, strict=True))
    queues_ms = sum(figures[f"mean_{queue}_wait_ms"] for queue in ("backlog", "global", "cluster"))
    mean_gap_ms = _ratio(float(arrival_ms[-1] - arrival_ms[0]), len(arrival_ms) - 1)
    figures["mean_paper_delay_ms"] = mean_gap_ms + queues_ms + decision_ms + mean_exec_ms
    return figures


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else math.nan
