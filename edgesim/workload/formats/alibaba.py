"""`alibaba-2018` and `alibaba-2023`: batch tasks and pods from Alibaba's clusters."""

import numpy as np
import pyarrow.compute as pc

from edgesim.scenario.schema import Trace
from edgesim.workload.formats.numbers import numbers, required_numbers
from edgesim.workload.formats.published import sheet_by_header, sheet_by_position
from edgesim.workload.formats.rows import UsableRows, names, not_negative, recorded_rows
from edgesim.workload.formats.sheet import TraceFile, as_mask

BATCH_FIELDS = {
    "task_name": 0,
    "job_name": 2,
    "status": 4,
    "start_time": 5,
    "end_time": 6,
    "plan_cpu": 7,
    "plan_mem": 8,
}
POD_COLUMNS = ["cpu_milli", "memory_mib", "creation_time", "deletion_time", "scheduled_time", "name"]


def read_alibaba_2018(file: TraceFile, trace: Trace) -> UsableRows:
    has_header = file.content[:20].lstrip(b'" ').lower().startswith(b"task_name")
    sheet = sheet_by_position(file, BATCH_FIELDS, 9, "the 2018 trace's batch_task.csv", lines_above=int(has_header))
    start, end, cpu, memory = (numbers(sheet, key) for key in ("start_time", "end_time", "plan_cpu", "plan_mem"))
    job, task = sheet.cells["job_name"], sheet.cells["task_name"]
    sheet.cells["job_name"] = pc.binary_join_element_wise(job, task, "/", null_handling="replace")
    return recorded_rows(
        {
            "not terminated": ~as_mask(pc.equal(sheet.cells["status"], "Terminated")),
            "no request": ~((cpu >= 0) & (memory >= 0) & (memory <= 100)),
            "bad times": ~((start > 0) & (end >= start)),
        },
        ticks_per_s=1,
        arrival=start,
        duration=end - start,
        task=names(sheet, "job_name"),
        normalised=("memory_gb",),
        cpu=cpu / 100,
        memory_gb=memory / 100,
    )


def read_alibaba_2023(file: TraceFile, trace: Trace) -> UsableRows:
    sheet = sheet_by_header(file, POD_COLUMNS, "a pod list of the 2023 GPU trace")
    cpu, memory, created = (not_negative(sheet, key, required_numbers(sheet, key)) for key in POD_COLUMNS[:3])
    deleted, scheduled = numbers(sheet, "deletion_time"), numbers(sheet, "scheduled_time")
    return recorded_rows(
        {"never scheduled": np.isnan(scheduled), "bad times": ~(deleted >= scheduled)},
        ticks_per_s=1,
        arrival=created,
        duration=deleted - scheduled,
        task=names(sheet, "name"),
        cpu=cpu / 1000,
        memory_gb=memory / 1024,
    )
