"""From a file, a bundled name, a dict or a `Scenario` to a checked `Scenario`."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from edgesim.errors import InputError
from edgesim.scenario import limits
from edgesim.scenario.effects import why_no_effect
from edgesim.scenario.files import Written, read_scenario_file, scenario_file
from edgesim.scenario.keys import has_key, policy_keys, with_key
from edgesim.scenario.names import printable, shown, suggest
from edgesim.scenario.overrides import parse_overrides, with_overrides, with_policies
from edgesim.scenario.paths import bundled_scenarios, with_absolute_paths
from edgesim.scenario.places import Origin, Place, Problem, ScenarioError, is_within
from edgesim.scenario.policy_names import full_entry, installed_policies
from edgesim.scenario.schema import Scenario
from edgesim.scenario.section import plain
from edgesim.scenario.sweep import Step, count_points, read_sweep, sweep_points
from edgesim.scenario.writing import scenario_yaml

__all__ = [
    "ScenarioSource",
    "bundled_scenarios",
    "load_saved_scenario",
    "load_scenario",
    "parse_overrides",
    "scenario_file",
    "scenario_yaml",
]

ScenarioSource = str | os.PathLike[str] | Mapping[str, Any] | Scenario
MOST_TRIED_ALONE = 100


def load_scenario(
    source: ScenarioSource, overrides: Mapping[str, Any] | None = None, policies: Iterable[Any] | None = None
) -> Scenario:
    """A new `Scenario` with absolute paths, checked at every sweep point.

    `overrides` sets dotted keys, as `--set` does. `policies` chooses among the listed ones, or adds others.
    """
    data, origin, repeats = _written(source)
    if not isinstance(overrides, Mapping | None):
        raise InputError(f"overrides: found {shown(overrides)}, expected a dict, as in {{'workload.tasks': 500}}.")
    overrides = {str(key): _from_outside(value, str(key)) for key, value in (overrides or {}).items()}
    data, problems = with_overrides(data, overrides)
    if chosen := _from_outside(
        policies if isinstance(policies, str | type | dict) else list(policies or ()), "policies"
    ):
        listed = policy_keys(data["policies"]) if isinstance(data.get("policies"), list) else []
        data = with_policies(data, chosen if isinstance(chosen, list) else [chosen])
        added = [name for name in policy_keys(data["policies"]) if name not in listed]
        origin = origin.then({f"policies.{name}": Place("--policy") for name in added})
        late = {key: overrides[key] for key in overrides for name in added if is_within(key, f"policies.{name}")}
        data, late_problems = with_overrides(data, late)  # These had no entry to change until now.
        problems = [problem for problem in problems if problem.key not in late] + late_problems
    origin = origin.then(dict.fromkeys(overrides, Place("--set")))
    try:
        scenario = _checked(data, origin, overrides)
    except ScenarioError as error:
        raise ScenarioError([*problems, *_not_found(data)], origin, [*repeats, *error.lines]) from None
    if problems or repeats:
        raise ScenarioError([*problems, *_not_found(data)], origin, repeats)
    return scenario


def load_saved_scenario(file: Path) -> Scenario:
    """The `scenario.yaml` of a run. Its sweep was checked then, and its traces and policies may be gone by now."""
    data, origin, _ = read_scenario_file(file)
    try:
        scenario = Scenario(**data)
    except ScenarioError as error:
        raise ScenarioError(error.problems, origin) from None
    scenario._origin = origin
    return scenario


def _written(source: ScenarioSource) -> Written:
    if isinstance(source, Scenario | Mapping):
        origin = source._origin if isinstance(source, Scenario) else Origin()
        return Written({str(key): value for key, value in _from_outside(source, "").items()}, origin, [])
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"found {shown(source)}, expected a scenario: a path, a bundled name, a dict or a Scenario.")
    return read_scenario_file(source)


def _from_outside(value: Any, key: str) -> Any:
    """A value from Python or the command line, whose paths are relative to the current folder."""
    if key.startswith("sweep."):
        return _from_outside({key.removeprefix("sweep."): value}, "sweep").popitem()[1]
    return with_absolute_paths(plain(value), Path.cwd(), key)


def _checked(data: dict[str, Any], origin: Origin, overrides: Mapping[str, Any]) -> Scenario:
    entries, problems = read_sweep(data["sweep"] if isinstance(data.get("sweep"), dict) else {})
    try:
        scenario = _base_scenario(data, entries)
    except ScenarioError as error:
        raise ScenarioError(
            [*problems, *error.problems, *_swept_mistakes(data, entries, error.problems)], origin
        ) from None
    if problems:
        raise ScenarioError([*problems, *_swept_mistakes(plain(scenario), entries, [])], origin)
    if (runs := count_points(entries) * len(scenario.policies) * scenario.replications) > limits.RUNS:
        text = f"this makes {runs:,} runs, over the limit of {limits.RUNS:,}. Lower it, or split up the sweep."
        raise ScenarioError([Problem("replications", text)], origin)
    scenario._origin = origin
    points = sweep_points(scenario)
    for key, value in overrides.items():
        if all(why_no_effect(key, value, point.scenario) for point in points):
            problems.append(Problem(key, str(why_no_effect(key, value, points[0].scenario))))
    if problems:
        raise ScenarioError(problems, origin)
    return scenario


def _base_scenario(data: dict[str, Any], entries: dict[str, list[Step]]) -> Scenario:
    """A required key may be left to the sweep. It then takes its first value there."""
    try:
        return Scenario(**data)
    except ScenarioError as error:
        missing = [key for key, text in error.problems if text.startswith(("missing key", "has no tasks"))]
        for steps in entries.values():
            for key, value, _ in steps[0].settings:
                everywhere = all(key in (setting.key for setting in step.settings) for step in steps)
                if everywhere and any(is_within(key, one) for one in missing) and not has_key(data, key):
                    data = with_key(data, key, value)
        return Scenario(**data)


def _swept_mistakes(data: dict[str, Any], entries: dict[str, list[Step]], known: list[Problem]) -> Iterable[Problem]:
    """What is wrong with each step of the sweep on its own, where the rest is too broken to build the points."""
    found: dict[Problem, Problem] = {}
    for _, settings in [step for steps in entries.values() for step in steps][:MOST_TRIED_ALONE]:
        try:
            changed = data
            for key, value, _ in settings:
                changed = with_key(changed, key, value)
            Scenario(**changed)
        except ScenarioError as error:
            for problem in (problem for problem in error.problems if problem not in known):
                for key, _, written_at in settings:
                    if is_within(problem.key, key) or is_within(key, problem.key):
                        found.setdefault(problem, Problem(written_at, problem.text))
    return found.values()


def _not_found(data: dict[str, Any]) -> Iterator[Problem]:
    """The policies and trace that a run would miss, to report along with other mistakes.

    Alone they do not stop a scenario from loading: a Gymnasium environment, for one, needs none of its policies.
    """
    entries = data["policies"] if isinstance(data.get("policies"), list) else []
    for key, entry in zip(policy_keys(entries), map(full_entry, entries), strict=True):
        for choice in (entry, entry.get("gateway"), entry.get("cluster")) if isinstance(entry, dict) else ():
            use = choice.get("use") if isinstance(choice, dict) else None
            if isinstance(use, str) and ":" not in use and use not in installed_policies():
                yield Problem(f"policies.{key}", f"unknown policy {shown(use)}. {suggest(use, installed_policies())}")
    path = data["workload"]["trace"]["path"] if has_key(data, "workload.trace.path") else None
    if isinstance(path, str) and not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a very long name
        yield Problem("workload.trace.path", f"there is no file {printable(path)}. Paths are relative to the scenario.")
