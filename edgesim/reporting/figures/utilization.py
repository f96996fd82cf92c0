"""How busy each node was under each policy."""

import numpy as np
from matplotlib import colormaps

from edgesim.metrics.nodes import RESOURCES
from edgesim.reporting.figures.node_axis import NodeAxis
from edgesim.reporting.figures.scales import number_axis, row_names
from edgesim.reporting.figures.selection import Selection
from edgesim.reporting.figures.sheet import INK, SMALL_FONT_SIZE, WIDTH, Chart, panels, text_width
from edgesim.scenario.system import build_system

_RIGHT = 0.8
_MOST_NUMBERED_NODES = 24


def utilization(selection: Selection) -> Chart | None:
    tables = selection.details_at_focus("node_use")
    shares = {name: 100 * np.array([table[f"{name}_utilization"] for table in tables.values()]) for name in RESOURCES}
    shares = {name: values for name, values in shares.items() if (values > 0).any()}
    if not shares:
        return None
    system = build_system(selection.study.scenario_at(selection.focus))
    edges = np.array([*next(iter(tables.values()))["node_position"], len(system.nodes)])
    names = row_names(list(tables))
    nodes = NodeAxis.of(system, 0.75 * (WIDTH - _RIGHT - text_width(names)))
    slant = 0.72 * text_width(nodes.names)
    sheet, grid = panels(
        list(shares),
        columns=1,
        height=max(0.17 * len(names), 0.6),
        left=max(text_width(names), 0.72 * text_width(nodes.names[:1])) + 0.15,
        right=_RIGHT,
        below=0.02,
        last_below=slant + 0.25,
    )
    peak = max(np.nanmax(values) for values in shares.values())
    top = next(limit for limit in (1, 2, 5, 10, 20, 50, 100) if peak <= limit or limit == 100)
    colours = colormaps["YlGnBu"].with_extremes(bad="#dddddd")
    for axes, (resource, values) in zip(grid, shares.items(), strict=True):
        mesh = axes.pcolormesh(edges, np.arange(len(names) + 1), values, cmap=colours, vmin=0, vmax=top)
        mesh.set_rasterized(len(edges) > 64)  # PDF viewers draw seams between thin cells
        axes.vlines(nodes.borders, 0, len(names), color="white", linewidth=1.5)
        axes.set(xticks=[], ylim=(len(names), 0))
        axes.set_yticks(np.arange(len(names)) + 0.5, names)
        axes.tick_params(axis="y", length=0)
        axes.spines[:].set_visible(False)
        if resource == next(iter(shares)) and len(system.nodes) <= _MOST_NUMBERED_NODES and top >= 20:
            for row, node in np.argwhere(np.isfinite(values)):
                ink = "white" if values[row, node] > 0.55 * top else INK
                axes.text(
                    node + 0.5,
                    row + 0.54,
                    f"{values[row, node]:.0f}",
                    ha="center",
                    va="center",
                    c=ink,
                    size=SMALL_FONT_SIZE,
                )
    grid[-1].set_xticks(nodes.places, nodes.names, rotation=45, ha="right", rotation_mode="anchor")
    first, last = grid[0].get_position(), grid[-1].get_position()
    bar = sheet.add_axes((first.x1 + 0.015, last.y0, 0.015, first.y1 - last.y0))
    sheet.colorbar(mesh, cax=bar)
    number_axis(bar, "y", "in use (%)")
    grouped = f" Each column is the mean of {edges[1]:,} neighbouring nodes." if edges[1] > 1 else ""
    caption = f"The share of each node in use, averaged over the makespan of replication 0.{grouped}"
    return Chart(sheet, caption + selection.shared([selection.focus]))
