"""A finished study, as DataFrames."""

import io
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from edgesim.running.layout import DETAILS_PREFIX
from edgesim.running.manifest import Manifest, trace_notes

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    from matplotlib.figure import Figure

    from edgesim.scenario.schema import Scenario

Metrics = str | Sequence[str] | None


class Rows(Protocol):
    @property
    def names(self) -> list[str]: ...
    def table(self, name: str) -> "pa.Table": ...


class Results:
    """What `edgesim.run` and `edgesim.load_results` return. Each table is built when it is first used."""

    def __init__(
        self,
        rows: Rows,
        sweep_keys: Sequence[str],
        scenario: Callable[[], "Scenario"],
        manifest: Callable[[], Manifest],
        folder: Path | None = None,
    ) -> None:
        self._rows, self._scenario, self._manifest = rows, scenario, manifest
        self.sweep_keys = list(sweep_keys)
        """The columns that name a sweep point."""
        self.folder = folder
        """Where the files were written, if any were."""

    @cached_property
    def scenario(self) -> "Scenario":
        """What was run, with overrides applied."""
        return self._scenario()

    @cached_property
    def manifest(self) -> Manifest:
        """Versions, hashes of the inputs, skipped trace rows and timings."""
        return self._manifest()

    @cached_property
    def tasks(self) -> "pd.DataFrame":
        """A row per task, of the runs that `output.tasks` keeps."""
        return self._frame("tasks")

    @cached_property
    def nodes(self) -> "pd.DataFrame":
        """A row per node and run."""
        return self._frame("nodes")

    @cached_property
    def runs(self) -> "pd.DataFrame":
        """A row per run."""
        return self._frame("runs")

    @cached_property
    def summary(self) -> "pd.DataFrame":
        """A row per sweep point and policy: each metric's mean, and the half-width of its 95% interval."""
        if "summary" in self._rows.names:
            return self._frame("summary")
        from edgesim.comparison.summary import summarise

        return summarise(self.runs, self.sweep_keys)

    @cached_property
    def comparison(self) -> "pd.DataFrame":
        """Each policy against the first, on every metric."""
        return self._frame("comparison") if "comparison" in self._rows.names else self.compare()

    @cached_property
    def details(self) -> dict[str, "pd.DataFrame"]:
        """The small tables behind the figures of single runs."""
        names = [name for name in self._rows.names if name.startswith(DETAILS_PREFIX)]
        return {name.removeprefix(DETAILS_PREFIX): self._frame(name) for name in names}

    def compare(self, baseline: str | None = None, metrics: Metrics = None) -> "pd.DataFrame":
        """Paired differences from `baseline`, by default the first policy, with intervals and corrected p-values."""
        from edgesim.comparison.paired import compare

        return compare(self.runs, self.sweep_keys, baseline, _listed(metrics))

    def markdown(self, baseline: str | None = None, metrics: Metrics = None) -> str:
        """The comparison as Markdown tables."""
        from edgesim.reporting.export import markdown

        return markdown(self, baseline, _listed(metrics))

    def latex(self, baseline: str | None = None, metrics: Metrics = None) -> str:
        """The comparison as LaTeX tables."""
        from edgesim.reporting.export import latex

        return latex(self, baseline, _listed(metrics))

    def plot(
        self,
        figure: str = "mean_delay_ms",
        *,
        at: dict[str, Any] | None = None,
        x: str | None = None,
        policies: Sequence[str] | None = None,
    ) -> "Figure":
        """A metric against the sweep key `x`, or one of the report's figures, `at` the given values of sweep keys."""
        from edgesim.reporting.plotting import plot

        return plot(self, figure, at=at, x=x, policies=policies)

    def __str__(self) -> str:
        """The table that `edgesim run` prints."""
        from rich.console import Console

        from edgesim.reporting.terminal import print_results

        text = io.StringIO()
        print_results(self, Console(file=text, width=120, color_system=None, force_jupyter=False))
        return "\n".join([text.getvalue(), *trace_notes(self.manifest)]).rstrip()

    def __repr__(self) -> str:
        place = f", in {self.folder}" if self.folder else ""
        return f"<edgesim.Results of {self.manifest.get('name')!r}{place}>"

    def _frame(self, name: str) -> "pd.DataFrame":
        return self._rows.table(name).to_pandas()


def _listed(metrics: Metrics) -> Sequence[str] | None:
    return [metrics] if isinstance(metrics, str) else metrics
