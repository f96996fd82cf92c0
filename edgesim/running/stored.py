"""Results in a folder: opening them, and what can be asked of either a folder or `Results`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from edgesim.errors import InputError
from edgesim.running.csv_files import ColumnTypes, read_table
from edgesim.running.layout import PREVIOUS, SCENARIO, csv_name
from edgesim.running.manifest import Manifest, find_manifest, read_manifest
from edgesim.running.results import Metrics, Results
from edgesim.scenario.loading import load_saved_scenario
from edgesim.scenario.schema import Scenario

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Folder = str | os.PathLike[str]


class CsvRows:
    """Reads a file when it is asked for."""

    def __init__(self, folder: Path, columns: dict[str, ColumnTypes]) -> None:
        self._folder, self._columns = folder.absolute(), columns

    @property
    def names(self) -> list[str]:
        return list(self._columns)

    def table(self, name: str) -> pa.Table:
        return read_table(self._home() / csv_name(name), self._columns.get(name, {}))

    def _home(self) -> Path:
        return self._folder


class _FinishedRows(CsvRows):
    """Follows the results into `previous/` if a later run moves them."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        super().__init__(folder, manifest["columns"])
        self._finished = manifest.get("finished")

    def scenario(self) -> Scenario:
        return load_saved_scenario(self._home() / SCENARIO)

    def _home(self) -> Path:
        def holds_these(folder: Path) -> bool:
            return (find_manifest(folder) or {}).get("finished") == self._finished

        if holds_these(self._folder):
            return self._folder
        for folder in sorted((self._folder / PREVIOUS).glob("*"), reverse=True):
            if holds_these(folder):
                return folder
        raise InputError(f"{self._folder}: these results have been moved or deleted since they were opened.")


def load_results(folder: Folder) -> Results:
    """Open the folder of a finished run. It runs no code, and needs none of the run's traces or policies."""
    path = Path(folder).expanduser()
    manifest = read_manifest(path)
    rows = _FinishedRows(path, manifest)
    return Results(rows, manifest["sweep_keys"], rows.scenario, manifest.copy, path)


def compare(results: Results | Folder, baseline: str | None = None, metrics: Metrics = None) -> "pd.DataFrame":
    """`Results.compare`, of results or of their folder."""
    return _opened(results).compare(baseline, metrics)


def plot(
    results: Results | Folder,
    figure: str = "mean_delay_ms",
    *,
    at: dict[str, Any] | None = None,
    x: str | None = None,
    policies: Sequence[str] | None = None,
) -> "Figure":
    """`Results.plot`, of results or of their folder."""
    return _opened(results).plot(figure, at=at, x=x, policies=policies)


def _opened(results: Results | Folder) -> Results:
    return results if isinstance(results, Results) else load_results(results)
