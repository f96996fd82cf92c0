"""Queue lengths over time: a panel per policy."""

from edgesim.metrics.details import QUEUES
from edgesim.reporting.figures.palette import QUEUE_COLOURS, fill_legend
from edgesim.reporting.figures.scales import number_axis, spans_wide_range
from edgesim.reporting.figures.selection import Selection
from edgesim.reporting.figures.sheet import Chart, panels
from edgesim.reporting.wording import Measure, label


def queues(selection: Selection) -> Chart | None:
    lengths = selection.details_at_focus("queues")
    if not lengths:
        return None
    peaks = [table[list(QUEUES)].sum(axis=1).max() for table in lengths.values()]
    one_scale = not spans_wide_range([max(peak, 1) for peak in peaks])
    end_ms = max(table["time_ms"].max() + table["time_ms"].min() for table in lengths.values())
    time = Measure.of("time_ms", 30 * end_ms if 3000 < end_ms < 1e5 else end_ms)  # narrow panels want short numbers
    columns = 4 if len(lengths) in (7, 8) or len(lengths) > 9 else 2 if len(lengths) == 4 else 3
    sheet, grid = panels(
        [label(policy) for policy in lengths],
        columns=columns,
        legend=fill_legend(list(QUEUES.values()), QUEUE_COLOURS),
        height=1.15 if len(lengths) > 3 else 1.6,
        left=0.72,
        between=0.5,
        below=0.24,
        last_below=0.45,
    )
    for position, (axes, table, peak) in enumerate(zip(grid, lengths.values(), peaks, strict=True)):
        layers = table[list(QUEUES)[::-1]].to_numpy().T
        axes.stackplot(table["time_ms"] / time.unit_size, layers, colors=QUEUE_COLOURS[::-1], linewidth=0)
        axes.set(xlim=(0, end_ms / time.unit_size), ylim=(0, 1.05 * (max(peaks) if one_scale else peak) or 1))
        number_axis(axes, "x", time.heading if position >= len(grid) - columns else "")
        number_axis(axes, "y", "" if position % columns else "tasks waiting")
        axes.grid(axis="y")
    scales = "" if one_scale else " Each panel has its own vertical scale."
    caption = f"Tasks waiting in replication 0, stacked by place and averaged over each hundredth of the run.{scales}"
    return Chart(sheet, caption + retry_note(selection) + selection.shared([selection.focus]))


def retry_note(selection: Selection) -> str:
    retried = selection.study.summary["retries"].any()
    return " A task that was retried counts as at the source until its last attempt." if retried else ""
