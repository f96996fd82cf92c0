"""Synthetic tasks with Poisson arrivals.

Every column of every type has a stream of its own, so a longer workload starts with the tasks of a shorter one,
and changing one amount leaves the others as they were.
"""

import numpy as np

from edgesim.randomness import stream
from edgesim.scenario.amounts import draw
from edgesim.scenario.schema import Phase, Workload
from edgesim.workload.table import Column, TaskTable


def draw_tasks(workload: Workload, seed: int, replication: int) -> TaskTable:
    count, types, rate_per_s = workload.tasks, workload.types, workload.rate_per_s
    assert count
    assert types
    assert rate_per_s
    shares = np.array([task_type.share for task_type in types.values()], dtype=float)
    type_code = stream(seed, replication, "types").choice(len(types), count, p=shares / shares.sum()).astype(np.int32)
    rows_by_type = [np.flatnonzero(type_code == code) for code in range(len(types))]

    def column(key: str) -> Column:
        amounts = [getattr(task_type, key) for task_type in types.values()]
        if isinstance(amounts[0], int | float) and all(amount == amounts[0] for amount in amounts):
            return np.broadcast_to(float(amounts[0]), count)
        values = np.full(count, np.nan)
        for name, amount, rows in zip(types, amounts, rows_by_type, strict=True):
            if amount is not None:
                values[rows] = draw(amount, stream(seed, replication, "amounts", name, key), len(rows))
        return values

    expected_arrivals = stream(seed, replication, "arrivals").standard_exponential(count).cumsum()
    has_deadlines = any(task_type.deadline_ms is not None for task_type in types.values())
    return TaskTable(
        task=np.arange(count),
        type_code=type_code,
        type_names=tuple(types),
        arrival_ms=_time_to_expect(expected_arrivals, rate_per_s),
        mcycles=column("mcycles"),
        cpu=column("cpu"),
        memory_gb=column("memory_gb"),
        disk_gb=column("disk_gb"),
        input_kb=column("input_kb"),
        deadline_ms=column("deadline_ms") if has_deadlines else None,
    )


def _time_to_expect(arrivals: Column, rate_per_s: float | list[Phase]) -> Column:
    """When that many arrivals are expected: this turns a process of rate 1 into one that follows `rate_per_s`."""
    if not isinstance(rate_per_s, list):
        return arrivals * (1000 / rate_per_s)
    phase_ends_ms = np.cumsum([0, *(phase.for_ms for phase in rate_per_s)])
    arrivals_by_then = np.cumsum([0, *(phase.for_ms * phase.rate_per_s / 1000 for phase in rate_per_s)])
    cycles, rest = np.divmod(arrivals, arrivals_by_then[-1])
    times: Column = cycles * phase_ends_ms[-1] + np.interp(rest, arrivals_by_then, phase_ends_ms)
    return np.maximum.accumulate(times)  # rounding must not reorder them
