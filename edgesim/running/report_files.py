"""The report's files in a results folder."""

import os
from pathlib import Path

from edgesim.errors import RunError
from edgesim.reporting.report import FIGURE_FILE, write_report, write_training_report
from edgesim.running.files import lock_folder
from edgesim.running.folder import OutputFolder
from edgesim.running.layout import FIGURES, REPORT
from edgesim.running.manifest import find_manifest, listed_files, read_manifest, write_manifest
from edgesim.running.results import Results
from edgesim.running.stored import load_results


def report_names(folder: Path) -> list[str]:
    """The report's own name, and those in `figures/` that one of its figures could have."""
    figures = [path.name for path in (folder / FIGURES).glob("*") if FIGURE_FILE.fullmatch(path.name)]
    return [REPORT, *(f"{FIGURES}/{name}" for name in figures)]


def stage_report(results: Results, staging: Path) -> list[str]:
    return [path.relative_to(staging).as_posix() for path in write_report(results, staging)]


def report(folder: str | os.PathLike[str]) -> Path:
    """Draw `report.html` and the figures of a results folder, or of a training's, again. Returns the page's path."""
    path = Path(folder).expanduser()
    is_training = (find_manifest(path) or {}).get("kind") == "training"
    if not is_training:
        read_manifest(path)  # before the lock, which would create a mistyped folder
    with lock_folder(path):
        try:
            if is_training:
                write_training_report(path)
            else:
                _redraw(OutputFolder(path))
        except OSError as error:
            raise RunError(f"Could not write the report in {path}: {error.strerror or error}.") from error
    return path / REPORT


def _redraw(folder: OutputFolder) -> None:
    results = load_results(folder.path)
    listed = listed_files(results.manifest)
    folder.tidy()
    try:
        folder.staging.mkdir(parents=True)
        names = stage_report(results, folder.staging)
        if new := [name for name in names if name not in listed]:
            folder.refuse_to_replace(new)
            write_manifest(folder.path, results.manifest | {"files": listed + new})
        folder.publish(names)
    finally:
        folder.tidy()
