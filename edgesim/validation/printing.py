"""A validation in the terminal. Users' names go in as `Text`, so they are never read as markup."""

import io
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from edgesim.scenario.names import listed, printable
from edgesim.validation.findings import Finding, percent
from edgesim.validation.loads import PARTS
from edgesim.validation.study import PointEstimate, Validation
from edgesim.workload.traces import LoadedTrace, describe_skipped

MOST_PER_TOPIC = 4


def print_validation(result: Validation, console: Console | None = None) -> None:
    console, scenario = console or Console(), result.scenario
    factors = [_count(result.point_count, "sweep point")] if scenario.sweep else []
    factors += [_count(len(scenario.policies), "policy", "policies"), _count(scenario.replications, "replication")]
    clusters = _range([point.clusters for point in result.points], "cluster")
    nodes = _range([point.nodes for point in result.points], "node")
    console.print(Text.assemble((scenario.name, "bold"), f" is valid: {clusters}, {nodes}."))
    console.print(Text(f"{_count(result.runs, 'run')} ({' × '.join(factors)}), {_count(result.tasks, 'task')} in all."))
    for path, trace in result.traces.items():
        console.print(Text(_describe_trace(Path(path).name, trace)))
    if result.traces and scenario.replications > 1 and scenario.workload.trace and not scenario.workload.trace.limit:
        console.print(Text("Every replication replays the same tasks. With workload.trace.limit, each gets its own."))
    keys = _keys_that_matter(result.points, [_figures(point) for point in result.points])
    console.print()
    console.print(_load_table(result.points, keys))
    if len(result.points) < result.point_count:
        console.print(Text(f"These are {len(result.points)} of the points, evenly spread. All were checked."))
    console.print()
    for finding in _gathered(result.points):
        console.print(Text.assemble((f"{finding.topic}: ", "bold yellow" if finding.warns else "bold"), finding.text))
    if not any(finding.topic == "Load" for point in result.points for finding in point.findings):
        busiest = max(((load, part) for point in result.points for part, load in point.loads.items()))
        console.print(Text(f"Nothing saturates. The highest load is on the {busiest[1]}: {percent(busiest[0])}."))


def as_text(result: Validation) -> str:
    text = io.StringIO()
    print_validation(result, Console(file=text, width=120, force_jupyter=False))
    return text.getvalue()


def _count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or f'{one}s'}"


def _range(numbers: list[int], what: str) -> str:
    return (f"{min(numbers):,} to " if min(numbers) < max(numbers) else "") + _count(max(numbers), what)


def _describe_trace(name: str, trace: LoadedTrace) -> str:
    text = f"{printable(name)}: {_count(len(trace), 'usable task')}"
    text += f"; skipped: {describe_skipped(trace.skipped)}." if trace.skipped else "; none skipped."
    return text + (f" Columns not used: {listed(list(trace.ignored_columns))}." if trace.ignored_columns else "")


def _figures(point: PointEstimate) -> tuple[str, ...]:
    return *(percent(point.loads[part]) for part in PARTS), percent(point.rejected_share)


def _keys_that_matter(points: list[PointEstimate], values: list[object] | list[tuple[str, ...]]) -> list[str]:
    """Few sweep keys that between them decide each point's value."""
    keys = list(points[0].labels)
    for key in reversed(keys.copy()):
        others = [other for other in keys if other != key]
        rows = {
            (tuple(point.labels[other] for other in others), value) for point, value in zip(points, values, strict=True)
        }
        if len(rows) == len(dict(rows)):
            keys = others
    return keys


def _load_table(points: list[PointEstimate], keys: list[str]) -> Table:
    table = Table(
        title="Load, as a share of capacity",
        title_justify="left",
        title_style="bold",
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
    )
    for key in keys:
        table.add_column(Text(key), overflow="fold")
    for part in (*PARTS, "rejected"):
        table.add_column(part, justify="right", no_wrap=True)
    for labels, point in {tuple(_label(point.labels[key]) for key in keys): point for point in points}.items():
        alarming = [*(part in point.saturated for part in PARTS), point.rejected_share > 0]
        cells = [
            Text(text, "bold yellow" if alarm else "") for text, alarm in zip(_figures(point), alarming, strict=True)
        ]
        table.add_row(*map(Text, labels), *cells)
    return table


def _label(value: object) -> str:
    return (
        f"{value:.10g}" if isinstance(value, float) else str(value).lower() if isinstance(value, bool) else str(value)
    )


def _gathered(points: list[PointEstimate]) -> list[Finding]:
    """Each finding once, with where it holds unless that is everywhere."""
    by_topic: dict[str, list[Finding]] = {}
    for finding in dict.fromkeys(finding for point in points for finding in point.findings):
        holds: list[object] = [finding in point.findings for point in points]
        keys = _keys_that_matter(points, holds)
        where = dict.fromkeys(
            ", ".join(f"{key} = {_label(point.labels[key])}" for key in keys)
            for point, here in zip(points, holds, strict=True)
            if here
        )
        place = f" ({'; '.join(where) if len(where) <= 3 else f'{sum(map(bool, holds))} points'})" if keys else ""
        by_topic.setdefault(finding.topic, []).append(finding._replace(topic=finding.topic + place))
    gathered = []
    for topic, found in by_topic.items():
        gathered += sorted(found, key=lambda finding: not finding.warns)[:MOST_PER_TOPIC]
        if len(found) > MOST_PER_TOPIC:
            gathered.append(Finding(topic, f"{len(found) - MOST_PER_TOPIC} more like these, at other points."))
    return gathered
