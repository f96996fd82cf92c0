"""Where the delay goes: a stacked bar per policy."""

import numpy as np

from edgesim.metrics.details import QUEUES
from edgesim.reporting.figures.palette import QUEUE_COLOURS, fill_legend
from edgesim.reporting.figures.queues import retry_note
from edgesim.reporting.figures.scales import named_rows, number_axis, row_names, spans_wide_range
from edgesim.reporting.figures.selection import Selection
from edgesim.reporting.figures.sheet import INK, Chart, panel_width, panels, text_width
from edgesim.reporting.study import DELAY
from edgesim.reporting.wording import Measure

_SOURCE, _BACKLOG, _GLOBAL, _CLUSTER = zip(QUEUES.values(), QUEUE_COLOURS, strict=True)
_STAGES = {
    "mean_source_wait_ms": _SOURCE,
    "mean_backlog_wait_ms": _BACKLOG,
    "mean_global_wait_ms": _GLOBAL,
    "mean_decision_ms": ("decision", "#08519c"),
    "mean_transfer_ms": ("transfer", "#6baed6"),
    "mean_cluster_wait_ms": _CLUSTER,
    "mean_exec_ms": ("execution", "#b4b4b4"),
}


def stages(selection: Selection) -> Chart | None:
    points = selection.few_points()
    summaries = [selection.summary_at(point).loc[selection.ranked] for point in points]
    present = [stage for stage in _STAGES if any((summary[stage] > 0).any() for summary in summaries)]
    if not present:
        return None
    names = row_names(selection.ranked)
    sheet, grid = panels(
        selection.titles(points),
        legend=fill_legend(*zip(*map(_STAGES.__getitem__, present), strict=True)),
        height=0.2 * len(names) + 0.1,
        left=text_width(names) + 0.15,
        between=0.25,
    )
    any_in_shares = False
    for axes, summary in zip(grid, summaries, strict=True):
        measure = Measure.of(DELAY, summary[DELAY])
        in_shares = spans_wide_range(summary[DELAY])
        any_in_shares |= in_shares
        parts = summary[present].div(summary[DELAY] / 100 if in_shares else measure.unit_size, axis=0).fillna(0)
        ends = parts.cumsum(axis=1)
        for stage in present:
            start = ends[stage] - parts[stage]
            axes.barh(range(len(names)), parts[stage], 0.72, start, color=_STAGES[stage][1], linewidth=0)
        totals = ends[present[-1]].to_numpy()
        texts = [measure.write(delay) + f" {measure.unit}" * in_shares for delay in summary[DELAY]]
        for row, (total, text) in enumerate(zip(totals, texts, strict=True)):
            axes.annotate(text, (total, row), (3, 0), textcoords="offset points", va="center", color=INK)
        axes.set_xlim(0, (np.max(totals) or 1) / max(1 - (text_width(texts) + 0.06) / panel_width(axes), 0.4))
        number_axis(axes, "x", "share of mean delay (%)" if in_shares else measure.heading)
        if in_shares:
            axes.set_xticks([0, 50, 100])
            axes.spines["bottom"].set_bounds(0, 100)
        named_rows(axes, names, visible=axes is grid[0])
    shares = " Where the totals are far apart, the bars show shares." * any_in_shares
    caption = (
        f"Mean time in each stage, in the order that a task passes them, and the total.{shares}{retry_note(selection)}"
    )
    return Chart(sheet, caption + selection.shared(points))
