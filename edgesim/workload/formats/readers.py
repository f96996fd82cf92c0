"""The reader of each format. A new format is a reader, a line here and a name in `TraceFormat`."""

from collections.abc import Callable

from edgesim.scenario.schema import Trace, TraceFormat
from edgesim.workload.formats.alibaba import read_alibaba_2018, read_alibaba_2023
from edgesim.workload.formats.azure import read_azure_functions_2021
from edgesim.workload.formats.google import read_google_2011
from edgesim.workload.formats.own_csv import read_own_csv
from edgesim.workload.formats.rows import UsableRows
from edgesim.workload.formats.sheet import TraceFile
from edgesim.workload.formats.swf import read_swf

READERS: dict[TraceFormat, Callable[[TraceFile, Trace], UsableRows]] = {
    "csv": read_own_csv,
    "swf": read_swf,
    "alibaba-2018": read_alibaba_2018,
    "alibaba-2023": read_alibaba_2023,
    "google-2011": read_google_2011,
    "azure-functions-2021": read_azure_functions_2021,
}
