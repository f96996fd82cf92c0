"""The report's figures, one at a time, for `Results.plot`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from edgesim.comparison.paired import measured_metrics, require_known, require_measured
from edgesim.errors import InputError
from edgesim.metrics.catalog import METRICS
from edgesim.reporting.figures.delays import delays
from edgesim.reporting.figures.learning import episode_curves, validation_curves
from edgesim.reporting.figures.queues import queues
from edgesim.reporting.figures.ranking import ranking
from edgesim.reporting.figures.selection import Selection
from edgesim.reporting.figures.sheet import Chart, house_style
from edgesim.reporting.figures.stages import stages
from edgesim.reporting.figures.sweeps import main_key, metric_everywhere
from edgesim.reporting.figures.system import system
from edgesim.reporting.figures.timeline import timeline
from edgesim.reporting.figures.trade_offs import trade_offs
from edgesim.reporting.figures.utilization import utilization
from edgesim.reporting.study import DELAY, Finished, Study

FIGURES: dict[str, Callable[[Selection], Chart | None]] = {
    "ranking": ranking,
    "trade-offs": trade_offs,
    "stages": stages,
    "delays": delays,
    "queues": queues,
    "utilization": utilization,
    "timeline": timeline,
    "system": system,
}


def plot(
    results: Finished,
    figure: str = DELAY,
    *,
    at: Mapping[str, Any] | None = None,
    x: str | None = None,
    policies: Sequence[str] | None = None,
) -> Figure:
    """One of `FIGURES`, or a metric against the swept key `x`. `at` keeps the points with these swept values."""
    selection = Selection(Study(results), at, policies)
    if figure in METRICS:
        require_measured(results.runs, figure)
    require_known("figure", figure, [*FIGURES, *measured_metrics(results.runs)])
    if x is not None:
        if figure in FIGURES:
            raise InputError(f"x: {figure} is not drawn against a swept key. Choose its point with `at`.")
        require_known("x", x, selection.study.keys)
    with house_style():
        if figure in FIGURES:
            chart = FIGURES[figure](selection)
        elif x is not None or selection.varying:
            chart = metric_everywhere(selection, x or main_key(selection), figure)
        else:
            chart = ranking(selection, [figure])
    if chart is None:
        raise InputError(f"figure: these results have nothing to show in {figure}. {_reason(selection, figure)}")
    return chart.sheet


def plot_training(history: pd.DataFrame, figure: str = "validation", best_round: int | None = None) -> Figure:
    """The `validation` or the `episodes` curves of a training's history, the rows of training.csv."""
    require_known("figure", figure, ["validation", "episodes"])
    with house_style():
        chart = validation_curves(history, best_round) if figure == "validation" else episode_curves(history)
    if chart is None:
        raise InputError(f"figure: this history has no rows for {figure}.")
    return chart.sheet


def _reason(selection: Selection, figure: str) -> str:
    if figure == "trade-offs":
        return "It needs deadlines, a node type's power or a price."
    kept = Selection(selection.study).with_detail("node_use")
    if kept and not selection.with_detail("node_use"):
        return f"A large sweep keeps details for some points only, such as {selection.study.describe(kept[-1])}."
    return "No task was done there, or the details of the runs are missing."
