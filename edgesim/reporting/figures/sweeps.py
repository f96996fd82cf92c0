"""Metrics against a swept key, with a line per policy."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.transforms import ScaledTranslation

from edgesim.reporting.figures.palette import Style, line_legend, restyled
from edgesim.reporting.figures.scales import all_logarithmic, number_axis, spans_wide_range, tick_text
from edgesim.reporting.figures.selection import Selection, spread
from edgesim.reporting.figures.sheet import SMALL_FONT_SIZE, Chart, panel_width, panels, text_width
from edgesim.reporting.wording import percent, shortened

MOST_PANELS = 12
_MOST_MARKERS = 12
_MOST_VALUES = 200
_MOST_NAMES = 24


def main_key(selection: Selection) -> str:
    """The key that makes the best horizontal axis: numeric if possible, with the most values."""
    return max(selection.varying, key=lambda key: (_is_numeric(selection, key), selection.labels[key].nunique()))


def metrics_against(selection: Selection, key: str, metrics: Sequence[str]) -> Chart | None:
    """Other keys keep their value at the focus, but for one set of named cases, as these can be wholly unlike."""
    cases = [other for other in selection.varying if other != key and not _is_numeric(selection, other)]
    most = 3 if len(selection.varying) <= 3 and len(metrics) <= 3 else 1
    return _chart(selection, key, metrics, spread(selection.along(cases[:1]), most))


def metric_everywhere(selection: Selection, key: str, metric: str) -> Chart | None:
    """A panel for each combination of the other keys."""
    others = [other for other in selection.varying if other != key]
    ends = list(selection.labels.drop_duplicates(others, keep="last").index) if others else [selection.focus]
    return _chart(selection, key, [metric], spread(ends, MOST_PANELS))


def _chart(selection: Selection, key: str, metrics: Sequence[str], ends: list[int]) -> Chart | None:
    """Each of `ends` stands for the points that differ from it only in `key`."""
    study = selection.study
    metrics = study.measured(metrics)
    if not metrics:
        return None
    numeric = _is_numeric(selection, key)
    names = [shortened(name, 24) for name in selection.labels[key].unique()[:_MOST_NAMES]]
    needed = len(names) * max((text_width([left + right]) / 2 + 0.06 for left, right in pairwise(names)), default=0)
    crowded = not numeric and needed > {1: 6, 2: 2.7, 4: 2.7}.get(len(ends) * len(metrics), 1.6)
    slant = 0.72 * text_width(names) if crowded else 0
    sheet, grid = panels(
        [title for title in selection.titles(ends) for _ in metrics],
        columns=2 if len(metrics) == 2 else 3,
        legend=line_legend(selection.styles, **{} if numeric else {"linestyle": "none"}),
        height={1: 2.8, 2: 2.2}.get(len(ends) * len(metrics), 1.65),
        left=max(0.7, slant),
        below=0.45 + slant,
    )
    held = selection.labels.drop(columns=key)
    drawn: dict[str, list[pd.DataFrame]] = {metric: [] for metric in metrics}
    for row, end in enumerate(ends):
        points = list(held.index[(held == held.loc[end]).all(axis=1)])
        if numeric:
            points.sort(key=lambda point: float(selection.labels.at[point, key]))
        points = spread(points, _MOST_VALUES if numeric else _MOST_NAMES)
        labels = selection.labels.loc[points, key]
        for axes, metric in zip(grid[row * len(metrics) :], metrics, strict=False):
            drawn[metric].append(_draw(axes, selection, metric, labels, numeric))
            if numeric:
                _numeric_axis(axes, labels.astype(float).to_numpy())
            else:
                slanted: Style = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
                axes.set_xticks(range(len(labels)), [shortened(name, 24) for name in labels], **slanted)
                axes.set_xlim(-0.5, len(labels) - 0.5)
            axes.set_xlabel(shortened(study.short_keys[key], 32))
    for column, (metric, means) in enumerate(drawn.items()):
        for axes, values in zip(grid[column :: len(metrics)], means, strict=True):
            log = all_logarithmic(means) and bool(values.notna().any(axis=None))
            number_axis(axes, "y", study.measure(metric).heading, values, log=log)
    nudged = " Policies are nudged sideways where their intervals would overlap." * (numeric and study.has_intervals)
    return Chart(sheet, f"{study.means}.{nudged}{selection.shared(ends, besides=key)}")


def _draw(axes: Axes, selection: Selection, metric: str, labels: pd.Series, numeric: bool) -> pd.DataFrame:
    """Returns the means that it drew."""
    study, measure = selection.study, selection.study.measure(metric)
    table = study.standings(metric)
    table = table[table["point"].isin(labels.index)]
    means, half_widths = (
        table.pivot(index="point", columns="policy", values=column).reindex(labels.index, columns=selection.policies)
        / measure.unit_size
        for column in ("mean", "ci95")
    )
    long_intervals = half_widths.max(axis=None) > 0.04 * (means.max(axis=None) - means.min(axis=None))
    for position, (policy, style) in enumerate(selection.styles.items()):
        mean, half_width = means[policy].to_numpy(), half_widths[policy].to_numpy()
        low, high = mean - half_width, mean + half_width
        side = (position + 0.5) / len(selection.styles) - 0.5
        if numeric:
            x = labels.astype(float).to_numpy()
            (line,) = axes.plot(x, mean, markevery=-(-len(x) // _MOST_MARKERS), **style)
        else:
            x = np.arange(len(labels)) + 0.76 * side
            (line,) = axes.plot(x, mean, **restyled(style, linestyle="none"))
        if numeric and len(x) > _MOST_MARKERS:
            axes.fill_between(x, low, high, color=style["color"], alpha=0.2, linewidth=0)
        else:
            ends = np.column_stack([low, high, np.full(len(x), np.nan)])
            (bars,) = axes.plot(np.repeat(x, 3), ends.ravel(), color=style["color"], linewidth=0.7, zorder=1.9)
            if numeric and long_intervals:
                inches = side * min(0.025 * len(selection.styles), 0.11)
                for artist in (line, bars):
                    artist.set_transform(axes.transData + ScaledTranslation(inches, 0, axes.figure.dpi_scale_trans))
    gap = (means.max(axis=1) / means.min(axis=1) - 1).max()
    if numeric and len(selection.policies) > 1 and gap < 0.05 and means.max(axis=None) > 2 * means.min(axis=None):
        rising = means.iloc[-1].mean() > means.iloc[0].mean()  # the lines hide one another, so say that all are there
        note = f"all within {percent(gap)}" if gap else "all equal"
        axes.text(0.05, 0.92 if rising else 0.05, note, transform=axes.transAxes, size=SMALL_FONT_SIZE)
    axes.grid(axis="y")
    return means


def _numeric_axis(axes: Axes, values: np.ndarray) -> None:
    """Marks the swept values themselves, unless their labels would touch."""
    number_axis(axes, "x", "", log=spans_wide_range(values) and np.median(values) < np.mean(values[[0, -1]]) * 0.6)
    if len(values) <= _MOST_MARKERS:
        places = (axes.transScale + axes.transLimits).transform(np.column_stack([values, np.ones(len(values))]))
        widths = np.array([text_width([tick_text(value)]) for value in values])
        if np.all(np.diff(places[:, 0]) * panel_width(axes) > (widths[1:] + widths[:-1]) / 2 + 0.03):
            axes.set_xticks(values)


def _is_numeric(selection: Selection, key: str) -> bool:
    return bool(np.isfinite(pd.to_numeric(selection.labels[key].unique(), errors="coerce")).all())
