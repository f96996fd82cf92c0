"""A study that keeps each batch on disk as it ends, and becomes a results folder once all have."""

import sys
from contextlib import closing
from functools import partial
from pathlib import Path
from time import perf_counter

from edgesim.errors import RunError
from edgesim.metrics.details import DETAILS
from edgesim.running.batch_files import batch_bytes, is_whole, merge, save_batch
from edgesim.running.csv_files import write_frame
from edgesim.running.dispatch import Dispatcher, Keep
from edgesim.running.files import cannot_write, lock_folder, write_atomically
from edgesim.running.fingerprints import fingerprints
from edgesim.running.folder import OutputFolder
from edgesim.running.layout import DETAILS_PREFIX, MANIFEST, SCENARIO, TABLES, csv_name
from edgesim.running.manifest import describe, write_manifest
from edgesim.running.plan import Batch, Plan
from edgesim.running.progress import progress_bar
from edgesim.running.report_files import report_names, stage_report
from edgesim.running.results import Results
from edgesim.running.stored import CsvRows, load_results
from edgesim.running.workers import Workers
from edgesim.scenario.loading import scenario_yaml


def run_to_folder(plan: Plan, dispatcher: Dispatcher, path: Path, progress: bool, began: float) -> Results:
    folder, scenario_text = OutputFolder(path), scenario_yaml(plan.scenario)
    by_policy = fingerprints(plan, scenario_text)
    paths = {
        batch: folder.batches(by_policy[batch.slots[0].policy]).absolute() / f"from-run-{batch.slots[0].position}.zip"
        for batch in plan.batches
    }
    with lock_folder(path):
        try:
            moved_to = folder.make_room(by_policy.values(), _result_names(path), plan.input_files)
            waiting = [batch for batch in plan.batches if not is_whole(paths[batch])]
        except OSError as error:
            raise cannot_write(path, error) from None
        resumed = len(plan.slots) - sum(len(batch.slots) for batch in waiting)
        if progress and moved_to:
            print(f"Moved the earlier results to {moved_to}", file=sys.stderr)
        if progress and resumed:
            print(f"Resuming: {resumed:,} of {len(plan.slots):,} runs had finished.", file=sys.stderr)
        try:
            with progress_bar(plan, waiting, progress) as advance:
                # Leaving this stops the workers, so that none writes here once the lock is free.
                with closing(dispatcher):
                    for batch, content in dispatcher.finish(waiting, partial(_keeper, paths)):
                        if content is not None:
                            write_atomically(paths[batch], content)
                        advance(batch)
                _publish(plan, paths, folder, scenario_text, began, resumed)
        except OSError as error:
            cause = error.strerror or error
            raise RunError(f"Could not write in {path}: {cause}.{_what_is_kept(paths, path)}") from error
        except RunError as error:
            raise RunError(f"{error}{_what_is_kept(paths, path)}") from error.__cause__
        finally:
            folder.tidy()
        return load_results(path)


def _result_names(path: Path) -> list[str]:
    tables = [*TABLES, *(DETAILS_PREFIX + name for name in DETAILS)]
    return [*map(csv_name, tables), SCENARIO, MANIFEST, *report_names(path)]


def _keeper(paths: dict[Batch, Path], batch: Batch, workers: Workers) -> Keep:
    return partial(save_batch, paths[batch]) if workers.shares_disk else batch_bytes


def _publish(
    plan: Plan, paths: dict[Batch, Path], folder: OutputFolder, scenario_text: str, began: float, resumed: int
) -> None:
    columns, timings = merge(plan, paths, folder.staging)
    write_atomically(folder.staging / SCENARIO, scenario_text)
    results = Results(CsvRows(folder.staging, columns), plan.labels.column_names, plan.scenario.model_copy, dict)
    for name, frame in (("summary", results.summary), ("comparison", results.comparison)):
        columns[name] = write_frame(frame, folder.staging / csv_name(name))
    names, failure = [*map(csv_name, columns), SCENARIO], None
    try:
        names += stage_report(results, folder.staging)
    except OSError:
        raise
    except Exception as error:  # A figure that cannot be drawn must not keep anyone from their numbers.
        failure = error
    manifest = describe(plan, timings, perf_counter() - began)
    write_manifest(folder.staging, manifest | {"resumed_runs": resumed, "files": names, "columns": columns})
    folder.refuse_to_replace([*names, MANIFEST])
    folder.publish(names)
    folder.discard_batches()
    if failure:
        raise RunError(
            f"The results are in {folder.path}, but their report could not be drawn: {failure!r}"
        ) from failure


def _what_is_kept(paths: dict[Batch, Path], folder: Path) -> str:
    kept = sum(len(batch.slots) for batch, path in paths.items() if path.exists())
    total = sum(len(batch.slots) for batch in paths)
    return f"\n{kept:,} of {total:,} runs are kept in {folder}, and the same command resumes." if kept else ""
