"""A finished run, and the rows that it adds to each table."""

from collections import Counter
from typing import Any, NamedTuple

import pyarrow as pa

from edgesim.metrics.catalog import TASK_COLUMNS
from edgesim.metrics.details import detail_tables
from edgesim.metrics.tables import run_tables
from edgesim.running.layout import DETAILS_PREFIX
from edgesim.running.plan import Slot
from edgesim.simulation.outcome import Outcome
from edgesim.workload.replication import same_tasks_every_replication

Timings = dict[str, Counter[str]]
"""For each policy, the sums of its runs' `Record.timing`."""
NO_TASKS = pa.table({name: pa.array([], pa.string()) for name in TASK_COLUMNS})


class Record(NamedTuple):
    """Its tables lack the leading columns: the labels, the policy and the replication."""

    slot: Slot
    labels: dict[str, Any]
    outcome: Outcome
    seconds: float
    detailed: bool
    """Whether the report describes this run."""

    @property
    def keeps_tasks(self) -> bool:
        wanted = self.outcome.scenario.output.tasks
        return wanted == "all" or (wanted == "first" and self.slot.replication == 0)

    @property
    def timing(self) -> dict[str, float]:
        picks = self.outcome.picks
        return {"seconds": self.seconds, "picks": picks, "picking": picks * (self.outcome.seconds_per_pick or 0)}

    def details(self) -> dict[str, pa.Table]:
        """Ask for these before `tables`, whose columns would add to the memory that these need for a moment."""
        tables = detail_tables(self.outcome) if self.detailed else {}
        return {DETAILS_PREFIX + name: table for name, table in tables.items()}

    def tables(self) -> dict[str, pa.Table]:
        tables = run_tables(self.outcome, self.keeps_tasks)
        independent = self.outcome.used_randomness or not same_tasks_every_replication(self.outcome.scenario)
        return tables | {"runs": tables["runs"].append_column("independent", pa.array([independent]))}
