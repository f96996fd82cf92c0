"""A picture of the system: the way of a task from the source to the nodes. Coordinates are inches from the top left."""

from collections import Counter
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch

from edgesim.reporting.figures.palette import COLOURS, QUEUE_COLOURS
from edgesim.reporting.figures.scales import tick_text
from edgesim.reporting.figures.selection import Selection
from edgesim.reporting.figures.sheet import INK, LINE, SMALL_FONT_SIZE, WIDTH, Chart, Sheet, wrapped
from edgesim.reporting.wording import counted, label, shortened
from edgesim.scenario.schema import NodeType, Scenario
from edgesim.scenario.system import ClusterSpec, build_system

_MOST_GROUPS = 12
_MOST_CHIPS = 16
_ROW = 0.62
_FORK, _CLUSTER_LEFT, _CLUSTER_WIDTH = 3.42, 4.78, 2.2
_SHAPES = "soD^vPXhp<"


def system(selection: Selection) -> Chart:
    scenario = selection.study.scenario_at(selection.focus)
    built = build_system(scenario)
    groups: dict[str, list[ClusterSpec]] = {}
    for cluster in built.clusters:
        groups.setdefault(cluster.group, []).append(cluster)
    shown = list(groups.values())[:_MOST_GROUPS]
    types = list(dict.fromkeys(node.type_name for copies in shown for node in copies[0].nodes))
    keys = [wrapped(f"{label(name)}: {_specification(built.node_types[name])}", WIDTH - 0.6) for name in types]
    keys = keys[: 2 * len(COLOURS)]
    left_out = len(built.clusters) - sum(map(len, shown))
    body = max(len(shown) * _ROW + LINE * bool(left_out), 1.2) + 0.15
    total = body + LINE * sum(len(key.splitlines()) + 0.15 for key in keys) + 0.1

    sheet = Sheet(figsize=(WIDTH, total))
    axes = sheet.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(total, 0))
    axes.set_axis_off()
    middle = max(len(shown) * _ROW, 1.2) / 2 + 0.05
    _front(axes, scenario, middle)
    for position, copies in enumerate(shown):
        _cluster(axes, scenario, copies, types, middle, middle + (position - (len(shown) - 1) / 2) * _ROW)
    if left_out:
        axes.text(_CLUSTER_LEFT, len(shown) * _ROW + 0.1, f"and {counted(left_out, 'more cluster')}", va="top")
    for position, key in enumerate(keys):
        _chips(axes, [0.2], body + 0.055, position)
        axes.text(0.34, body, key, va="top", color=INK)
        body += LINE * (len(key.splitlines()) + 0.15)
    size = f"{counted(len(built.nodes), 'node')} in {counted(len(built.clusters), 'cluster')}"
    links = " Each link carries one task at a time." * scenario.network.contention
    return Chart(sheet, f"{size}.{links}{selection.shared([selection.focus])}")


def _front(axes: Axes, scenario: Scenario, y: float) -> None:
    workload, queues, gateway = scenario.workload, scenario.queues, scenario.gateway
    if workload.trace is not None:
        source = f"trace\n{shortened(workload.trace.format, 14)}"
    else:
        rate = "changing rate" if isinstance(workload.rate_per_s, list) else f"{tick_text(workload.rate_per_s or 0)}/s"
        source = f"{workload.tasks:,} tasks\n{rate}"
    boxes = [
        ("source", source, "#f2f2f2"),
        ("backlog", f"{_room(queues.backlog)}\nelse {queues.overflow}", QUEUE_COLOURS[3]),
        ("global\nqueue", _room(queues.global_), QUEUE_COLOURS[3]),
        ("gateway", f"{gateway.dispatch}\n{tick_text(gateway.decision_ms)} ms a pick", "#c6dbef"),
    ]
    for position, (name, facts, colour) in enumerate(boxes):
        left = 0.14 + 0.83 * position
        _box(axes, left, y, 0.63, 0.42, colour)
        axes.text(left + 0.315, y, name, ha="center", va="center", color=INK)
        axes.text(left + 0.315, y + 0.27, facts, ha="center", va="top", size=SMALL_FONT_SIZE, color=INK)
        if position:
            _arrow(axes, [left - 0.2, left], [y, y])


def _cluster(
    axes: Axes, scenario: Scenario, copies: list[ClusterSpec], types: list[str], gateway_y: float, y: float
) -> None:
    cluster = copies[0]
    _arrow(axes, [3.26, _FORK, _FORK, _CLUSTER_LEFT], [gateway_y, gateway_y, y, y])
    bandwidth = "" if cluster.bandwidth_mbps is None else f", {tick_text(cluster.bandwidth_mbps)} Mbps"
    link = f"{tick_text(cluster.latency_ms)} ms{bandwidth}"
    axes.text((_FORK + _CLUSTER_LEFT) / 2, y - 0.04, link, ha="center", va="bottom", size=SMALL_FONT_SIZE, color=INK)
    for offset in (0.06, 0.03, 0)[-min(len(copies), 3) :]:
        _box(axes, _CLUSTER_LEFT + offset, y - offset, _CLUSTER_WIDTH, 0.48, "#f7f7f7")
    name = shortened(label(cluster.group), 20) + (f" × {len(copies):,}" if len(copies) > 1 else "")
    axes.text(_CLUSTER_LEFT + 0.08, y - 0.11, name, va="center", color=INK)
    queue = "" if scenario.queues.cluster is None else f"queue of {scenario.queues.cluster:,}"
    axes.text(
        _CLUSTER_LEFT + _CLUSTER_WIDTH - 0.07, y - 0.11, queue, ha="right", va="center", size=SMALL_FONT_SIZE, color=INK
    )
    x, right = _CLUSTER_LEFT + 0.14, _CLUSTER_LEFT + _CLUSTER_WIDTH
    one_by_one = len(cluster.nodes) <= _MOST_CHIPS
    for type_name, count in Counter(node.type_name for node in cluster.nodes).items():
        text = "" if one_by_one else f"×{count:,}"
        needed = 0.125 * count if one_by_one else 0.19 + 0.065 * len(text)
        if x + needed > right + 0.05:
            axes.text(x - 0.08, y + 0.12, "…", va="center")
            break
        _chips(axes, [x + 0.125 * chip for chip in range(count if one_by_one else 1)], y + 0.11, types.index(type_name))
        axes.text(x + 0.08, y + 0.12, text, va="center", size=SMALL_FONT_SIZE, color=INK)
        x += needed


def _specification(node: NodeType) -> str:
    facts = {
        "{} GHz": node.speed_ghz,
        "{} cpu": node.cpu,
        "{} GB of memory": node.memory_gb,
        "{} GB of disk": node.disk_gb,
        "tasks up to {} ms": node.max_exec_ms,
        "{} W idle": node.idle_w,
        "{} W busy": node.busy_w,
        "{} per cpu hour": node.price_per_cpu_hour,
    }
    told = [form.format(tick_text(value)) for form, value in facts.items() if value]
    return ", ".join(told + ["can fail"] * (node.mtbf_ms is not None))


def _room(size: int | None) -> str:
    return "no limit" if size is None else f"holds {size:,}"


def _box(axes: Axes, left: float, y: float, width: float, height: float, colour: str) -> None:
    corner, shape = (left, y - height / 2), "round,pad=0,rounding_size=0.04"
    axes.add_patch(FancyBboxPatch(corner, width, height, shape, facecolor=colour, edgecolor="#555555", linewidth=0.6))


def _arrow(axes: Axes, xs: Sequence[float], ys: Sequence[float]) -> None:
    axes.plot(xs, ys, color="#555555", linewidth=0.7, solid_capstyle="butt")
    axes.plot(xs[-1] - 0.03, ys[-1], ">", color="#555555", markersize=3.5)


def _chips(axes: Axes, xs: Sequence[float], y: float, position: int) -> None:
    shape = _SHAPES[(position + position // len(_SHAPES)) % len(_SHAPES)]
    colour = COLOURS[position % len(COLOURS)]
    axes.plot(xs, [y] * len(xs), shape, color=colour, markersize=5.5 if shape == "D" else 6.5, markeredgewidth=0)
