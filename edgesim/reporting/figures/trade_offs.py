"""Delay against energy, cost and missed deadlines."""

import numpy as np

from edgesim.reporting.figures.palette import line_legend, restyled
from edgesim.reporting.figures.scales import number_axis
from edgesim.reporting.figures.selection import Selection
from edgesim.reporting.figures.sheet import Chart, panels
from edgesim.reporting.study import DELAY


def trade_offs(selection: Selection) -> Chart | None:
    study, points = selection.study, selection.few_points()
    metrics = study.metrics[2:]
    if not metrics or not study.measured([DELAY]):
        return None
    count = len(points) * len(metrics)
    sheet, grid = panels(
        selection.titles(points) * len(metrics),
        columns=len(points) if len(points) > 1 else 3,
        legend=line_legend(selection.styles, linestyle="none", markersize=6),
        height={1: 2.8, 2: 2.2}.get(count, 1.65),
        left=0.7,
    )
    losing_more = study.standings(DELAY).query("loses_more and point in @points")
    cases = [(metric, point) for metric in metrics for point in points]
    for axes, (metric, point) in zip(grid, cases, strict=True):
        summary = selection.summary_at(point).dropna(subset=[DELAY, metric])
        across, up = study.measure(DELAY), study.measure(metric)
        x, x_ci95 = summary[[DELAY, f"{DELAY}_ci95"]].to_numpy(dtype=float).T / across.unit_size
        y, y_ci95 = summary[[metric, f"{metric}_ci95"]].to_numpy(dtype=float).T / up.unit_size
        lossy = summary.index.isin(losing_more.loc[losing_more["point"] == point, "policy"])
        front = np.flatnonzero(~lossy)[undominated(x[~lossy], y[~lossy])]
        axes.step(x[front], y[front], where="post", color="#999999", linewidth=0.7, linestyle=(0, (3, 2)))
        for row, policy in enumerate(summary.index):
            style = selection.styles[policy]
            cross_x = x[row] + np.array([-x_ci95[row], x_ci95[row], np.nan, 0, 0])
            cross_y = y[row] + np.array([0, 0, np.nan, -y_ci95[row], y_ci95[row]])
            axes.plot(cross_x, cross_y, color=style["color"], linewidth=0.8)
            marker = restyled(style, markersize=style["markersize"] + 1.5, zorder=3)
            axes.plot(
                x[row], y[row], **restyled(marker, markerfacecolor="white", markeredgewidth=1) if lossy[row] else marker
            )
        number_axis(axes, "x", across.heading, x)
        number_axis(axes, "y", up.heading, y, log=False)
        axes.grid()
    caption = (
        f"{study.means}. Lower left is better. A dashed line joins the policies whose means no other beats on both."
    )
    return Chart(
        sheet, caption + " Hollow markers lost more tasks." * bool(len(losing_more)) + selection.shared(points)
    )


def undominated(x: np.ndarray, y: np.ndarray) -> list[int]:
    """The positions on the lower left front, from left to right."""
    front: list[int] = []
    for position in np.lexsort((y, x)):
        if not front or y[position] < y[front[-1]]:
            front.append(int(position))
    return front
