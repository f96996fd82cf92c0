"""The tasks of one replication, in columns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.float64]
DEFAULT_NEEDS = {"cpu": 1.0, "memory_gb": 0.0, "disk_gb": 0.0, "input_kb": 0.0}


@dataclass(frozen=True, slots=True)
class TaskTable:
    """Rows are in order of arrival. Columns are never written to, so they may be shared or broadcast."""

    task: NDArray[Any]
    """Each task's name: whole numbers, or text."""
    type_code: NDArray[np.int32]
    """A position in `type_names`."""
    type_names: tuple[str, ...]
    arrival_ms: Column
    mcycles: Column
    cpu: Column
    memory_gb: Column
    disk_gb: Column
    input_kb: Column
    deadline_ms: Column | None = None
    """NaN for a task without one; None if the workload has no deadlines."""

    def __len__(self) -> int:
        return len(self.arrival_ms)
