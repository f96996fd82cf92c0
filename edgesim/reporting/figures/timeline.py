"""Tasks on nodes over time, for the best policy and the baseline."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch

from edgesim.metrics.details import timeline_length
from edgesim.reporting.figures.node_axis import NodeAxis
from edgesim.reporting.figures.palette import COLOURS, fill_legend
from edgesim.reporting.figures.scales import number_axis
from edgesim.reporting.figures.selection import Selection
from edgesim.reporting.figures.sheet import INK, Chart, panels, text_width
from edgesim.reporting.wording import Measure, label
from edgesim.scenario.system import build_system

_LOST, _DOWN = "lost attempt", "node down"
_INTERRUPTION_COLOURS = {_LOST: INK, _DOWN: "#d9d9d9"}


def timeline(selection: Selection) -> Chart | None:
    timelines = selection.details_at_focus("timeline")
    if not timelines:
        return None
    study, point = selection.study, selection.focus
    ranked = [name for name in study.ranked(study.metrics[0], point)["policy"] if name in timelines]
    baseline = next(name for name in selection.policies if name in ranked)
    policies = list(dict.fromkeys([ranked[0], ranked[-1] if baseline == ranked[0] else baseline]))
    tasks = [timelines[policy] for policy in policies]
    interruptions = [selection.detail("interruptions", point, policy) for policy in policies]
    system = build_system(study.scenario_at(point))

    # After the last start that a full timeline holds, tasks are missing from it.
    cuts = [table["start_ms"].max() for table in tasks if len(table) >= timeline_length(len(system.nodes))]
    end_ms = min(cuts, default=0) or max(table["finish_ms"].max() for table in tasks) or 1
    time = Measure.of("time_ms", end_ms)
    types = pd.concat(tasks)["type"].map(label).value_counts().index
    colours = dict(zip(types if len(types) <= len(COLOURS) else types[: len(COLOURS) - 1], COLOURS, strict=False))
    legend = fill_legend([*colours, *["other types"] * (len(colours) < len(types))], COLOURS)
    legend = legend if len(types) > 1 else []
    for kind, colour in _INTERRUPTION_COLOURS.items():
        if any(
            ((table["interruption"] == kind) & (table["start_ms"] < end_ms)).any()
            for table in interruptions
            if len(table)
        ):
            legend.append((kind, Patch(facecolor=colour)))

    height = float(np.clip(0.24 * len(system.nodes), 1.5, 7))
    even_lanes = int(np.clip(height / len(system.nodes) / 0.055, 1, 8))  # bars of one thickness, while it shows
    nodes = NodeAxis.of(system, height)
    sheet, grid = panels(
        [label(policy) for policy in policies],
        legend=legend,
        height=height,
        left=text_width(nodes.names) + 0.15,
        between=0.3,
    )
    for axes, ran, interrupted in zip(grid, tasks, interruptions, strict=True):
        spells = ran.assign(colour=[colours.get(label(name), COLOURS[-1]) for name in ran["type"]])
        if len(interrupted):
            interrupted = interrupted.assign(colour=interrupted["interruption"].map(_INTERRUPTION_COLOURS))
            down = interrupted[interrupted["interruption"] == _DOWN]
            _bars(axes, down, down["node_position"], 1, time.unit_size, edge=0)
            spells = pd.concat([spells, interrupted[interrupted["interruption"] == _LOST]])
        spells = spells[spells["start_ms"] <= end_ms].sort_values("start_ms", kind="stable", ignore_index=True)
        lane = _lanes(spells)
        last_lane = lane.groupby(spells["node_position"]).transform("max").clip(lower=min(lane.max(), even_lanes - 1))
        thickness = 0.86 / (last_lane + 1)
        tops = spells["node_position"] + 0.07 + lane * thickness
        _bars(axes, spells, tops, 0.8 * thickness, time.unit_size, edge=0.15, gap_ms=end_ms / 400)
        axes.hlines(nodes.borders, 0, end_ms / time.unit_size, color="#777777", linewidth=0.5)
        if len(nodes.names) == len(system.nodes):
            axes.hlines(range(len(system.nodes)), 0, end_ms / time.unit_size, color="#e4e4e4", linewidth=0.4, zorder=0)
        axes.set(xlim=(0, end_ms / time.unit_size), ylim=(len(system.nodes), 0))
        axes.set_yticks(*((nodes.places, nodes.names) if axes is grid[0] else ([], [])))
        axes.tick_params(axis="y", length=0)
        number_axis(axes, "x", time.heading)
    part = "The start of replication 0" if cuts else "Replication 0"
    other = "the baseline" if policies[-1] == baseline else "the highest"
    whose = f", under the policy with the lowest mean delay and {other}" if len(ranked) > 2 else ""
    caption = f"{part}{whose}. A bar is a task, coloured by type. Tasks that share a node split its row."
    return Chart(sheet, caption + selection.shared([point]))


def _lanes(spells: pd.DataFrame) -> pd.Series:
    """For spells in order of start, the first lane of its node that each finds free."""
    busy_until: dict[int, list[float]] = {}
    lanes = []
    for node, start_ms, finish_ms in spells[["node_position", "start_ms", "finish_ms"]].itertuples(index=False):
        ends = busy_until.setdefault(node, [])
        lanes.append(next((lane for lane, end in enumerate(ends) if end <= start_ms), len(ends)))
        ends[lanes[-1] : lanes[-1] + 1] = [finish_ms]
    return pd.Series(lanes, dtype=int)


def _bars(
    axes: Axes,
    spells: pd.DataFrame,
    top: pd.Series,
    height: pd.Series | float,
    unit_ms: float,
    edge: float,
    gap_ms: float = 0,
) -> None:
    """A gap parts a bar from the next in its lane, and an edge keeps the shortest visible."""
    left = spells["start_ms"] / unit_ms
    right = np.maximum(spells["finish_ms"] - gap_ms, spells["start_ms"] + gap_ms / 2) / unit_ms
    corners = np.array([[left, top], [right, top], [right, top + height], [left, top + height]], dtype=float)
    colours = list(spells["colour"])
    bars = PolyCollection(list(corners.transpose(2, 0, 1)), facecolors=colours, edgecolors=colours, linewidths=edge)
    axes.add_collection(bars, autolim=False)
