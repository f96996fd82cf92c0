"""From a file, a bundled name, a dict or a `Scenario` to a checked `Scenario`, and back to YAML."""

import io
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from edgesim.errors import InputError
from edgesim.scenario import limits
from edgesim.scenario.effects import why_no_effect
from edgesim.scenario.keys import has_key, policy_keys, with_key
from edgesim.scenario.names import closest, listed, printable, shown, suggest
from edgesim.scenario.overrides import parse_overrides, with_override, with_policies
from edgesim.scenario.paths import bundled_scenarios, with_absolute_paths
from edgesim.scenario.places import Origin, Place, Problem, ScenarioError, is_within
from edgesim.scenario.policy_names import full_entry, installed_policies
from edgesim.scenario.schema import Scenario
from edgesim.scenario.section import plain
from edgesim.scenario.sweep import Step, count_points, read_sweep, sweep_points
from edgesim.scenario.yaml_text import Document, parse_yaml

__all__ = [
    "ScenarioSource",
    "bundled_scenarios",
    "load_saved_scenario",
    "load_scenario",
    "parse_overrides",
    "scenario_file",
    "scenario_yaml",
]

ScenarioSource = str | PathLike[str] | Mapping[str, Any] | Scenario


def load_scenario(
    source: ScenarioSource, overrides: Mapping[str, Any] | None = None, policies: Iterable[Any] | None = None
) -> Scenario:
    """A new `Scenario` with absolute paths, checked at every sweep point.

    `overrides` sets dotted keys, as `--set` does. `policies` chooses among the listed ones, or adds others.
    """
    data, origin, repeats = _read(source)
    overrides = {key: _from_outside(value, key) for key, value in (overrides or {}).items()}
    problems = []
    for key in sorted(overrides, key=lambda key: (not is_within(key, "sweep"), "." in key, len(key))):
        try:
            data = with_override(data, key, overrides[key])
        except ScenarioError as error:
            problems += error.problems
    if chosen := _from_outside(policies if isinstance(policies, str | type) else list(policies or ()), "policies"):
        data = with_policies(data, chosen)
        added = [key for key in policy_keys(data["policies"]) if not _has_place(origin, f"policies.{key}")]
        origin = origin.then({f"policies.{key}": Place("--policy") for key in added})
    origin = origin.then(dict.fromkeys(overrides, Place("--set")))

    entries, sweep_problems = read_sweep(data["sweep"] if isinstance(data.get("sweep"), dict) else {})
    problems += sweep_problems
    try:
        scenario = _base_scenario(data, entries)
    except ScenarioError as error:
        problems += [*error.problems, *_not_found(data), *_swept_mistakes(data, entries, error.problems)]
        raise ScenarioError(problems, origin, repeats) from None
    scenario._origin = origin
    if (runs := count_points(entries) * len(scenario.policies) * scenario.replications) > limits.RUNS and not problems:
        problems.append(
            Problem("replications", f"this makes {runs:,} runs, over the limit of {limits.RUNS:,}. Lower it.")
        )
    try:
        points = [] if problems else sweep_points(scenario)
    except ScenarioError as error:
        raise ScenarioError(_not_found(data), origin, [*repeats, *error.lines]) from None
    for key, value in overrides.items():
        if points and all(why_no_effect(key, value, point.scenario) for point in points):
            problems.append(Problem(key, why_no_effect(key, value, points[0].scenario) or ""))
    if problems or repeats:
        raise ScenarioError([*problems, *_not_found(data)], origin, repeats)
    return scenario


def load_saved_scenario(file: Path) -> Scenario:
    """The `scenario.yaml` of a run. Its sweep was checked then, and its traces and policies may be gone by now."""
    data, origin, _ = _read(file)
    try:
        scenario = Scenario(**data)
    except ScenarioError as error:
        raise ScenarioError(error.problems, origin) from None
    scenario._origin = origin
    return scenario


def scenario_file(source: str | PathLike[str]) -> Path:
    """The file at this path, or else the bundled scenario of this name."""
    path, bundled = Path(source).expanduser(), bundled_scenarios()
    if path.exists() and not path.is_dir():
        return path
    if str(source) in bundled:
        return bundled[str(source)]
    if path.is_dir():
        inside = [str(file) for file in sorted(path.glob("*.y*ml"))]
        raise InputError(
            f"{printable(str(source))}: this is a folder. Name a scenario file, such as {(inside or ['study.yaml'])[0]}."
        )
    match = closest(str(source), [*map(str, path.parent.glob("*.y*ml")), *bundled])
    hint = f"Did you mean {printable(match)}?" if match else f"The bundled ones are {listed(list(bundled), 30)}."
    raise InputError(f"{printable(str(source))}: no such file or bundled scenario. {hint}")


def scenario_yaml(scenario: Scenario) -> str:
    """With the defaults filled in. Loading it gives the same scenario."""
    yaml, text = YAML(typ="safe", pure=True), io.StringIO()
    yaml.width, yaml.default_flow_style = 120, None
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.dump(_writable(plain(scenario, defaults=True)), text)
    return text.getvalue()


def _writable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _writable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_writable(item) for item in value]
    if value is None or type(value) in (bool, int, float, str):
        return value
    return f"{value.__module__}:{value.__qualname__}" if hasattr(value, "__qualname__") else repr(value)


def _read(source: ScenarioSource) -> tuple[dict[str, Any], Origin, list[tuple[Place, str]]]:
    if isinstance(source, Scenario | Mapping):
        origin = source._origin if isinstance(source, Scenario) else Origin()
        return {str(key): value for key, value in _from_outside(source, "").items()}, origin, []
    if not isinstance(source, str | PathLike):
        raise InputError(f"found {shown(source)}, expected a scenario: a path, a bundled name, a dict or a Scenario.")
    try:
        file = scenario_file(source)
        value, places, repeats = _read_file(file)
    except OSError as error:
        raise InputError(f"{printable(str(source))}: cannot be read ({error.strerror}). Check the path.") from None
    data = with_absolute_paths(value, file.absolute().parent)
    if data.get("name") is None:
        data["name"] = printable(file.stem)[: limits.NAME_LENGTH]
    if isinstance(data.get("policies"), list):
        names = dict(enumerate(policy_keys(data["policies"])))
        for key, place in list(places.items()):
            section, position, *rest = [*key.split(".", 2), ""]
            if section == "policies" and position.isdigit() and int(position) in names:
                places[".".join([section, names[int(position)], *rest[:-1]])] = place
    return data, Origin(places, file=file.absolute()), repeats


def _read_file(file: Path) -> Document:
    with file.open("rb") as stream:
        content = stream.read(limits.SCENARIO_BYTES + 1)
    source = Place(str(file))
    if len(content) > limits.SCENARIO_BYTES:
        hint = "Is it a trace? Name that under workload.trace. For many like clusters, use count."
        raise InputError(f"{source}: over the limit of {limits.SCENARIO_BYTES:,} bytes for a scenario. {hint}")
    if b"\0" in content:
        raise InputError(f"{source}: this is not UTF-8 text. Save it as plain text in UTF-8.")
    document = parse_yaml(content.decode("utf-8-sig", errors="replace"), str(file))
    if not isinstance(document.value, dict):
        hint = "`edgesim init DIR` writes an example."
        raise InputError(f"{source}:1: found {shown(document.value)}, expected a scenario's keys. {hint}")
    return document


def _from_outside(value: Any, key: str) -> Any:
    """A value from Python or the command line, whose paths are relative to the current folder."""
    if key.startswith("sweep."):
        return _from_outside({key.removeprefix("sweep."): value}, "sweep").popitem()[1]
    return with_absolute_paths(plain(value), Path.cwd(), key)


def _has_place(origin: Origin | None, key: str) -> bool:
    return origin is not None and (key in origin.places or _has_place(origin.earlier, key))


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


def _swept_mistakes(data: dict[str, Any], entries: dict[str, list[Step]], known: list[Problem]) -> Iterator[Problem]:
    """What is wrong with each swept value on its own, where the rest is too broken to build the points."""
    for setting in [setting for steps in entries.values() for step in steps for setting in step.settings][:200]:
        try:
            Scenario(**with_key(data, setting.key, setting.value))
        except ScenarioError as error:
            for key, text in error.problems:
                if (key, text) not in known and (is_within(key, setting.key) or is_within(setting.key, key)):
                    yield Problem(setting.written_at, text)


def _not_found(data: dict[str, Any]) -> Iterator[Problem]:
    """Policies and traces that a run would miss.

    These alone do not stop a scenario from loading, because results must be readable on another machine.
    """
    entries = data["policies"] if isinstance(data.get("policies"), list) else []
    for key, entry in zip(policy_keys(entries), map(full_entry, entries), strict=True):
        for choice in (entry, entry.get("gateway"), entry.get("cluster")) if isinstance(entry, dict) else ():
            use = choice.get("use") if isinstance(choice, dict) else None
            if isinstance(use, str) and ":" not in use and use not in installed_policies():
                yield Problem(f"policies.{key}", f"unknown policy {shown(use)}. {suggest(use, installed_policies())}")
