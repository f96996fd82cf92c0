"""`azure-functions-2021`: invocations of serverless functions."""

import numpy as np

from edgesim.scenario.schema import Trace
from edgesim.workload.formats.numbers import numbers
from edgesim.workload.formats.published import sheet_by_header
from edgesim.workload.formats.rows import UsableRows, recorded_rows
from edgesim.workload.formats.sheet import TraceFile


def read_azure_functions_2021(file: TraceFile, trace: Trace) -> UsableRows:
    sheet = sheet_by_header(file, ["end_timestamp", "duration"], "the 2021 invocation trace, unpacked from its .rar")
    end, duration = numbers(sheet, "end_timestamp"), numbers(sheet, "duration")
    return recorded_rows(
        {"bad times": np.isnan(end) | ~(duration >= 0)},
        ticks_per_s=1,
        arrival=end - duration,
        duration=duration,
        cpu=np.ones(len(end)),
    )
