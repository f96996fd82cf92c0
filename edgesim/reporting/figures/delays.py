"""The distribution of delay, and its tail."""

from edgesim.reporting.figures.palette import line_legend, restyled
from edgesim.reporting.figures.scales import number_axis, spans_wide_range
from edgesim.reporting.figures.selection import Selection
from edgesim.reporting.figures.sheet import Chart, panels
from edgesim.reporting.wording import Measure


def delays(selection: Selection) -> Chart | None:
    points = selection.few_points("delays")
    if not points:
        return None
    titles = selection.titles(points)
    sheet, grid = panels(titles * 2, columns=max(len(points), 2), legend=line_legend(selection.styles), height=1.8)
    for point, whole, tail in zip(points, grid, grid[len(points) :], strict=False):
        curves = {policy: selection.detail("delays", point, policy) for policy in selection.policies}
        everything = [delay for curve in curves.values() for delay in curve["delay_ms"] if delay > 0]
        bulk = [delay for curve in curves.values() for delay in curve["delay_ms"][curve["share_within"] >= 0.2]]
        measure, log = Measure.of("delay_ms", everything), spans_wide_range([delay for delay in bulk if delay > 0])
        for position, (policy, curve) in enumerate(curves.items()):
            curve = curve[curve["delay_ms"] > 0] if log else curve
            delay, within = curve["delay_ms"] / measure.unit_size, 100 * curve["share_within"]
            style = restyled(selection.styles[policy], markevery=(0.03 * position, 0.3))
            whole.plot(delay, within, **style)
            in_tail = within.between(50, 100, inclusive="left")
            tail.plot(delay[in_tail], 100 - within[in_tail], **style)
        number_axis(whole, "x", measure.heading, log=log)
        number_axis(whole, "y", "tasks within this delay (%)")
        whole.set_ylim(0, 101)
        number_axis(tail, "x", measure.heading, log=log and spans_wide_range(tail.dataLim.intervalx))
        tail.set_ylim(0.085, 58)
        number_axis(tail, "y", "tasks over this delay (%)", log=True)
        tail.set_yticks([0.1, 0.3, 1, 3, 10, 30])
        for axes in (whole, tail):
            axes.grid()
    caption = "The delays of the done tasks in replication 0: all of them, then the slower half on a logarithmic scale."
    return Chart(sheet, caption + selection.shared(points))
