"""A study that keeps each batch on disk as it ends, and becomes a results folder once all have."""

import shutil
import sys
from functools import partial
from pathlib import Path
from time import perf_counter

import pyarrow as pa

from edgesim.errors import InputError, RunError
from edgesim.metrics.details import DETAILS
from edgesim.running.batch_files import batch_bytes, batch_path, is_whole, merge, save_batch
from edgesim.running.csv_files import column_types, header, write_rows
from edgesim.running.dispatch import Dispatcher, Keep
from edgesim.running.files import atomic_write, lock_folder, write_atomically
from edgesim.running.folder import OutputFolder
from edgesim.running.layout import DETAILS_PREFIX, MANIFEST, SCENARIO, TABLES, csv_name
from edgesim.running.manifest import describe, fingerprint, write_manifest
from edgesim.running.plan import Batch, Plan
from edgesim.running.progress import progress_bar
from edgesim.running.report_files import report_names, stage_report
from edgesim.running.results import Results
from edgesim.running.stored import CsvRows, load_results
from edgesim.scenario.loading import scenario_yaml


def run_to_folder(plan: Plan, dispatcher: Dispatcher, path: Path, progress: bool, began: float) -> Results:
    folder, scenario_text = OutputFolder(path.absolute()), scenario_yaml(plan.scenario)
    identity = fingerprint(plan, scenario_text)
    batches = folder.batches(identity)
    with lock_folder(path):
        try:
            moved_to = folder.make_room(identity, _result_names(path), plan.input_files)
        except OSError as error:
            raise InputError(
                f"{path}: cannot write here ({error.strerror}). Choose another folder with --out."
            ) from None
        waiting = [batch for batch in plan.batches if not is_whole(batch_path(batches, batch))]
        resumed = len(plan.slots) - sum(len(batch.slots) for batch in waiting)
        if progress and moved_to:
            print(f"Moved the earlier results to {path / moved_to.relative_to(folder.path)}", file=sys.stderr)
        if progress and resumed:
            print(f"Resuming: {resumed:,} of {len(plan.slots):,} runs had finished.", file=sys.stderr)
        try:
            with progress_bar(plan, waiting, progress) as advance:
                for batch, content in dispatcher.finish(waiting, partial(_keeper, batches, dispatcher.shares_disk)):
                    if content is not None:
                        write_atomically(batch_path(batches, batch), content)
                    advance(batch)
                dispatcher.close()
                names = _stage(plan, batches, folder.staging, scenario_text, began, resumed)
            folder.refuse_to_replace(names)
            folder.publish(names)
            shutil.rmtree(batches)
        except OSError as error:
            raise RunError(
                f"Could not write in {path}: {error.strerror or error}.{_kept(plan, batches, path)}"
            ) from error
        except RunError as error:
            raise RunError(f"{error}{_kept(plan, batches, path)}") from error.__cause__
        finally:
            dispatcher.close()  # Nothing may write here once the lock is free.
            folder.tidy()
        return load_results(path)


def _result_names(path: Path) -> list[str]:
    tables = [*TABLES, *(DETAILS_PREFIX + name for name in DETAILS)]
    return [*map(csv_name, tables), SCENARIO, MANIFEST, *report_names(path)]


def _keeper(batches: Path, shares_disk: bool, batch: Batch) -> Keep:
    return partial(save_batch, batch_path(batches, batch)) if shares_disk else batch_bytes


def _stage(plan: Plan, batches: Path, staging: Path, scenario_text: str, began: float, resumed: int) -> list[str]:
    """Write every result file into `staging`, and return their names."""
    columns, timings = merge(plan, batches, staging)
    write_atomically(staging / SCENARIO, scenario_text)
    results = Results(CsvRows(staging, columns), plan.labels.column_names, plan.scenario.model_copy, dict)
    for name, frame in (("summary", results.summary), ("comparison", results.comparison)):
        table = pa.Table.from_pandas(frame, preserve_index=False)
        with atomic_write(staging / csv_name(name)) as file:
            file.write(header(table.column_names))
            write_rows(table, file, {})
        columns[name] = column_types(table.schema)
    names = [*map(csv_name, columns), SCENARIO, *stage_report(results, staging)]
    manifest = describe(plan, timings, perf_counter() - began)
    write_manifest(staging, manifest | {"resumed_runs": resumed, "files": names, "columns": columns})
    return names


def _kept(plan: Plan, batches: Path, path: Path) -> str:
    runs = sum(len(batch.slots) for batch in plan.batches if batch_path(batches, batch).exists())
    return f"\n{runs:,} of {len(plan.slots):,} runs are kept in {path}, and the same command resumes." if runs else ""
