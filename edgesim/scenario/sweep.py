"""A sweep's entries, and the scenario at each of their combinations."""

import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from edgesim.scenario import limits
from edgesim.scenario.effects import why_no_effect
from edgesim.scenario.keys import with_key
from edgesim.scenario.labels import Label, value_labels
from edgesim.scenario.names import name_problem, shown
from edgesim.scenario.places import Origin, Place, Problem, ScenarioError
from edgesim.scenario.policy_names import entry_name
from edgesim.scenario.schema import Scenario
from edgesim.scenario.section import plain

RESULT_COLUMNS = frozenset(
    """policy replication replications independent baseline metric difference improvement_pct p_value task type status
    mcycles cpu memory_gb disk_gb input_kb cluster node node_type attempts tasks done dropped rejected failed retries
    offered_load rejected_work_share makespan_ms makespan_bound_ms throughput_per_s mean_slowdown delay_drift
    arrival_ms admitted_ms queued_ms dispatched_ms delivered_ms start_ms finish_ms delay_ms deadline_ms
    mean_delay_ms p50_delay_ms p95_delay_ms p99_delay_ms mean_paper_delay_ms mean_exec_ms mean_decision_ms
    mean_transfer_ms mean_source_wait_ms mean_backlog_wait_ms mean_global_wait_ms mean_cluster_wait_ms
    total_source_wait_ms total_backlog_wait_ms total_global_wait_ms total_cluster_wait_ms cpu_utilization
    memory_utilization disk_utilization deadline_miss_rate energy_j cost availability mean baseline_mean pairs
    p_value_uncorrected share_within time_ms at_source in_backlog in_global_queue in_cluster_queues node_position
    interruption""".split()  # noqa: SIM905
)
"""A sweep entry becomes a column beside these. The layers above declare them; a test keeps the two in step."""
MOST_FAILED_POINTS = 300
"""After these, the rest of a large sweep is not worth waiting for."""
_WHOLE_STUDY = ("version", "name", "replications", "sweep", "output", "training")


class Point(NamedTuple):
    labels: dict[str, Label]
    """One for each entry of the sweep, in its order."""
    scenario: Scenario
    """With this point's values, and no sweep."""


class Setting(NamedTuple):
    key: str
    value: Any
    written_at: str
    """The dotted key of its place in the sweep."""


class Step(NamedTuple):
    """One value of a swept key, or one named case."""

    label: Label
    settings: list[Setting]


def sweep_points(scenario: Scenario) -> list[Point]:
    """Every combination, with the last entry changing fastest. Without a sweep, there is one."""
    if not scenario.sweep:
        return [Point({}, scenario)]
    data, entries = _data_and_entries(scenario)
    points: list[Point] = []
    lines: dict[tuple[Place, str], None] = {}
    idle: dict[str, Problem] = {}
    effective: set[str] = set()
    for position, steps in enumerate(itertools.product(*entries.values())):
        try:
            points.append(_point(data, dict(zip(entries, steps, strict=True)), scenario._origin))
        except ScenarioError as error:
            lines |= dict.fromkeys(error.lines)
            if position - len(points) > MOST_FAILED_POINTS:
                break
            continue
        for key, value, written_at in (setting for step in steps for setting in step.settings):
            if key in effective or value is None or value is False:
                continue
            if cause := why_no_effect(key, value, points[-1].scenario):
                idle.setdefault(key, Problem(written_at.rpartition(key)[0] + key, cause))
            else:
                effective.add(key)
    problems = [] if lines else [problem for key, problem in idle.items() if key not in effective]
    if lines or problems:
        raise ScenarioError(problems, scenario._origin, lines)
    return points


def point_at(scenario: Scenario, position: int) -> Point:
    """`sweep_points(scenario)[position]`, without building the others."""
    data, entries = _data_and_entries(scenario)
    steps = next(itertools.islice(itertools.product(*entries.values()), position, None))
    return _point(data, dict(zip(entries, steps, strict=True)), scenario._origin)


def _data_and_entries(scenario: Scenario) -> tuple[dict[str, Any], dict[str, list[Step]]]:
    data = plain(scenario)
    entries, problems = read_sweep(data.pop("sweep", {}))
    if problems:
        raise ScenarioError(problems, scenario._origin)
    return data, entries


def _point(data: dict[str, Any], steps: dict[str, Step], origin: Origin) -> Point:
    # Shorter keys go first, so that one entry can replace a section and another can vary a key in it.
    settings = sorted((setting for step in steps.values() for setting in step.settings), key=lambda one: len(one.key))
    origin = origin.then({setting.key: origin.place(setting.written_at) for setting in settings})
    changed = data
    try:
        for key, value, _ in settings:
            changed = with_key(changed, key, value)
        scenario = Scenario(**changed)
    except ScenarioError as error:
        raise ScenarioError(error.problems, origin) from None
    if [entry.name for entry in scenario.policies] != [entry_name(entry) for entry in data["policies"]]:
        key = next(key for key, _, _ in settings if key.startswith("policies"))
        hint = "List them all under policies, and sweep policies.NAME.params.KEY."
        raise ScenarioError([Problem(key, f"every sweep point must have the same policies. {hint}")], origin)
    scenario._origin = origin
    return Point({name: step.label for name, step in steps.items()}, scenario)


def count_points(entries: dict[str, list[Step]]) -> int:
    return math.prod(len(steps) for steps in entries.values())


def read_sweep(sweep: dict[str, Any]) -> tuple[dict[str, list[Step]], list[Problem]]:
    """The steps of each well-formed entry, and what is wrong with the rest."""
    entries, problems = {}, []
    for name, entry in sweep.items():
        if found := list(_shape_problems(str(name), entry)):
            problems += found
        else:
            entries[name] = _steps(name, entry)
            problems += _label_problems(name, entries[name], is_list=isinstance(entry, list))
    swept_by: dict[str, str] = {}
    for name, steps in entries.items():
        for key, written_at in {key: at for step in reversed(steps) for key, _, at in step.settings}.items():
            if key.partition(".")[0] in _WHOLE_STUDY:
                problems.append(Problem(written_at, f"{key} holds for the whole study. Set it outside the sweep."))
            elif swept_by.setdefault(key, name) != name:
                problems.append(Problem(written_at, f"sweep.{swept_by[key]} sets {key} too. Keep it in one entry."))
    if count_points(entries) > limits.SWEEP_POINTS:
        sizes = " × ".join(f"{len(steps):,}" for steps in entries.values())
        problems.append(Problem("sweep", f"{sizes} points are over the limit of {limits.SWEEP_POINTS:,}. Split it up."))
    return entries, problems


def _steps(name: str, entry: list[Any] | dict[str, Any]) -> list[Step]:
    if isinstance(entry, list):
        return [
            Step(label, [Setting(name, value, f"sweep.{name}.{position}")])
            for position, (label, value) in enumerate(zip(value_labels(name, entry), entry, strict=True))
        ]
    return [
        Step(
            str(case), [Setting(str(key), value, f"sweep.{name}.{case}.{key}") for key, value in (values or {}).items()]
        )
        for case, values in entry.items()
    ]


def _shape_problems(name: str, entry: object) -> Iterator[Problem]:
    key = f"sweep.{name}"
    if not isinstance(entry, list | dict):
        yield Problem(key, f"found {shown(entry)}, expected a list of values, as in [1, 2], or named cases.")
    elif not entry:
        yield Problem(key, "is empty. Give at least one value, or remove it.")
    elif isinstance(entry, dict):
        for case, values in entry.items():
            if values is not None and not isinstance(values, dict):
                hint = f"To sweep a key, write it with dots: {name}.{case}: [...]."
                yield Problem(f"{key}.{case}", f"found {shown(values)}, expected a case's keys and values. {hint}")
        if name in RESULT_COLUMNS or name.endswith("_ci95"):
            yield Problem(key, "the results already have a column of this name. Choose another.")
    if problem := name_problem(name):
        yield Problem(key, problem)


def _label_problems(name: str, steps: list[Step], is_list: bool) -> Iterator[Problem]:
    seen = set()
    for position, (label, _) in enumerate(steps):
        key = f"sweep.{name}.{position if is_list else label}"
        if label in seen:
            yield Problem(key, f"{shown(label)} is listed twice. Remove one.")
        elif isinstance(label, str) and (problem := name_problem(label)):
            yield Problem(key, f"{problem} Named cases can give any value a label." if is_list else problem)
        seen.add(label)
