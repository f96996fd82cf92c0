"""`edgesim.run`: every sweep point × policy × replication of a scenario."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

from edgesim.errors import RunError
from edgesim.running.dispatch import Dispatcher
from edgesim.running.in_memory import RowsInMemory, collect
from edgesim.running.manifest import describe
from edgesim.running.plan import Plan, make_plan
from edgesim.running.progress import progress_bar
from edgesim.running.results import Results
from edgesim.running.workers import check_jobs
from edgesim.scenario.loading import load_scenario
from edgesim.scenario.schema import Scenario


def run(
    scenario: str | os.PathLike[str] | Mapping[str, Any] | Scenario,
    *,
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    policies: Sequence[Any] | None = None,
    overrides: Mapping[str, Any] | None = None,
    scheduler: Any = None,
    progress: bool = False,
) -> Results:
    """Simulate a scenario: a file, a bundled name, a dict or a `Scenario`.

    Args:
        out: The folder for the result files. Without it nothing is written. Unfinished runs there are resumed.
        jobs: How many processes simulate. By default one for each core, once the study proves long enough.
        policies: In place of the scenario's own: names, `file.py:Class`, classes, or entries as in a scenario.
        overrides: Values by dotted key, as `--set` gives them.
        scheduler: A Dask scheduler's address or a `distributed.Client`, whose workers then simulate.
        progress: Whether to show a progress bar.
    """
    began = perf_counter()
    check_jobs(jobs)
    try:
        plan = make_plan(load_scenario(scenario, overrides, policies))
        with Dispatcher(plan, jobs, scheduler) as dispatcher:
            if out is None:
                return _run_in_memory(plan, dispatcher, progress, began)
            from edgesim.running.to_folder import run_to_folder

            return run_to_folder(plan, dispatcher, Path(out).expanduser(), progress, began)
    except MemoryError as error:
        raise RunError("Out of memory. Use fewer --jobs, or fewer tasks in a run.") from error


def _run_in_memory(plan: Plan, dispatcher: Dispatcher, progress: bool, began: float) -> Results:
    rows = RowsInMemory(plan)
    with progress_bar(plan, plan.batches, progress) as advance:
        for batch, collected in dispatcher.finish(
            plan.batches, lambda batch, workers: partial(collect, workers.shares_memory)
        ):
            rows.add(batch, collected)
            advance(batch)
    manifest = partial(describe, plan, rows.timings, perf_counter() - began)
    return Results(rows, plan.labels.column_names, plan.scenario.model_copy, manifest)
