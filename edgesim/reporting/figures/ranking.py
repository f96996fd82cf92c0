"""Policies from best to worst: their means at one point, or their distance from the leader over a sweep."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from edgesim.reporting.figures.scales import named_rows, number_axis, row_names
from edgesim.reporting.figures.selection import Selection, spread
from edgesim.reporting.figures.sheet import INK, Chart, panel_width, panels, text_width
from edgesim.reporting.rankings import behind_leader, in_ratios, overall
from edgesim.reporting.study import Study
from edgesim.reporting.verdicts import mark_of
from edgesim.reporting.wording import capitalised

_MOST_DOTS = 100


def ranking(selection: Selection, metrics: Sequence[str] | None = None) -> Chart | None:
    study = selection.study
    if len(selection.labels) < len(study.points):
        study = Study(study.results, list(selection.labels.index))
    metrics = study.measured(metrics or study.metrics)
    if not metrics:
        return None
    policies = [name for name in overall(study, metrics[0]).index if name in selection.policies]
    names = row_names(policies)
    one_point = len(study.points) == 1
    columns = 2 if len(metrics) == 4 else 3
    titles = [study.measure(metric).heading if one_point else study.measure(metric).title for metric in metrics]
    sheet, grid = panels(
        [capitalised(title) for title in titles],
        columns=columns,
        height=0.2 * len(names) + 0.1,
        left=text_width(names) + 0.15,
        between=0.35,
        below=0.28 if one_point else 0.45,
    )
    for position, (axes, metric) in enumerate(zip(grid, metrics, strict=True)):
        (_means if one_point else _distances)(axes, selection, study, metric, policies)
        named_rows(axes, names, visible=position % columns == 0)
        axes.grid(axis="x")
    if one_point:
        caption = f"{study.means}, marked as in the tables." if study.has_intervals else f"{study.means}."
    else:
        caption = (
            "Each policy against the best one at the same sweep point. A small dot is one point, and the large marker "
            "is the mean over all of them, geometric for ratios."
        )
    return Chart(sheet, caption + selection.shared(list(selection.labels.index)))


def _means(axes: Axes, selection: Selection, study: Study, metric: str, policies: list[str]) -> None:
    measure = study.measure(metric)
    table = study.standings(metric).set_index("policy").reindex(policies).dropna(subset="mean")
    means, half_widths = table["mean"] / measure.unit_size, table["ci95"].fillna(0) / measure.unit_size
    texts = []
    for standing, mean, half_width in zip(table.itertuples(), means, half_widths, strict=True):
        style, row = selection.styles[standing.Index], policies.index(standing.Index)
        axes.plot([mean - half_width, mean + half_width], [row, row], color=style["color"], linewidth=1.4)
        axes.plot(mean, row, **style | {"markersize": style["markersize"] + 1.5})
        texts.append(measure.write(standing.mean) + mark_of(standing))
        axes.annotate(texts[-1], (mean + half_width, row), (5, 0), textcoords="offset points", va="center", color=INK)
    number_axis(axes, "x", "", means)
    _leave_room_at_right(axes, text_width(texts) + 0.05)


def _distances(axes: Axes, selection: Selection, study: Study, metric: str, policies: list[str]) -> None:
    measure, ratios = study.measure(metric), in_ratios(study, metric)
    unit_size = 1 if ratios else measure.unit_size
    behind, means = behind_leader(study, metric) / unit_size, overall(study, metric)["behind"] / unit_size
    axes.axvline(1 if ratios else 0, color="#999999", linewidth=0.6)
    for row, policy in enumerate(policies):
        style = selection.styles[policy]
        dots = spread(sorted(behind[study.standings(metric)["policy"] == policy].dropna()), _MOST_DOTS)
        rows = row + 0.22 * np.sin(2.4 * np.arange(len(dots)))  # scattered, so that equal values can be counted
        axes.plot(dots, rows, ".", color=style["color"], alpha=0.6, markersize=4.5, markeredgewidth=0)
        outline = {"markersize": style["markersize"] + 2.5, "markeredgecolor": INK, "markeredgewidth": 0.5}
        axes.plot(means[policy], row, **style | outline)
    unit = f" ({measure.unit.replace('%', '% points')})" if measure.unit else ""
    title = "relative to the leader" if ratios else f"behind the leader{unit}"
    number_axis(axes, "x", title, behind[study.standings(metric)["policy"].isin(policies)], suffix="×" * ratios)


def _leave_room_at_right(axes: Axes, inches: float) -> None:
    share = min(inches / panel_width(axes), 0.5)
    right, _ = (axes.transAxes + axes.transData.inverted()).transform((1 / (1 - share), 0))
    axes.set_xlim(right=right)
