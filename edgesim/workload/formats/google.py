"""`google-2011`: a part of the `task_events` table, in which each task is a series of events."""

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from edgesim.scenario.schema import Trace
from edgesim.workload.formats.numbers import numbers, required_numbers
from edgesim.workload.formats.published import sheet_by_position
from edgesim.workload.formats.rows import UsableRows, not_negative, recorded_rows
from edgesim.workload.formats.sheet import Mask, TraceFile

FIELDS = {"time": 0, "job ID": 2, "task index": 3, "event type": 5, "cpu": 9, "memory_gb": 10, "disk_gb": 11}
NEEDS = ("cpu", "memory_gb", "disk_gb")
SUBMIT, SCHEDULE, FINISH = 0, 1, 4
AFTER_THE_TRACE = float(2**63 - 1)


def read_google_2011(file: TraceFile, trace: Trace) -> UsableRows:
    sheet = sheet_by_position(file, FIELDS, 13, "a part of task_events (those of job_events have 8 fields)")
    time, job, index, event = (not_negative(sheet, key, required_numbers(sheet, key)) for key in list(FIELDS)[:4])
    jobs, indices = (np.unique(part, return_inverse=True)[1] for part in (job, index))
    pairs, pair = np.unique(jobs * len(index) + indices, return_inverse=True)
    row, none = np.arange(len(time)), len(time)

    def row_of_each_pair(pick: np.ufunc, among: Mask, otherwise: int) -> NDArray[np.int64]:
        rows = np.full(len(pairs), otherwise)
        pick.at(rows, pair[among], row[among])
        return rows

    submit = row_of_each_pair(np.minimum, event == SUBMIT, none)
    submitted = row > submit[pair]
    finish = row_of_each_pair(np.minimum, (event == FINISH) & submitted, none)
    schedule = row_of_each_pair(np.maximum, (event == SCHEDULE) & submitted & (row < finish[pair]), -1)
    in_file_order = np.argsort(submit, kind="stable")
    submit, schedule, finish = submit[in_file_order], schedule[in_file_order], finish[in_file_order]

    # One more row, of NaN, is what both `none` and -1 point at.
    time = np.append(time, np.nan)
    cpu, memory, disk = (np.append(not_negative(sheet, key, numbers(sheet, key)), np.nan)[schedule] for key in NEEDS)
    ids = [sheet.cells[key].take(np.minimum(submit, none - 1)) for key in ("job ID", "task index")]
    return recorded_rows(
        {
            "no submit": submit == none,
            "before the trace": time[submit] == 0,
            "not finished": ~(time[finish] < AFTER_THE_TRACE),
            "no request": np.isnan(cpu + memory + disk),
            "bad times": time[finish] < time[schedule],
        },
        ticks_per_s=1_000_000,
        arrival=time[submit],
        duration=time[finish] - time[schedule],
        task=pc.binary_join_element_wise(*(pc.utf8_ltrim(part, "+-") for part in ids), "_"),
        normalised=NEEDS,
        cpu=cpu,
        memory_gb=memory,
        disk_gb=disk,
    )
