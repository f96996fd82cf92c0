"""Changes to a scenario from outside its file: `--set` and `--policy`."""

from collections.abc import Iterable, Mapping
from typing import Any

from edgesim.errors import InputError
from edgesim.scenario.checks import POISSON_KEYS
from edgesim.scenario.keys import has_key, policy_keys, with_key
from edgesim.scenario.names import printable, spelling, suggest
from edgesim.scenario.places import Origin, Problem, ScenarioError, is_within
from edgesim.scenario.policy_names import entry_name, full_entry
from edgesim.scenario.yaml_text import parse_yaml


def parse_overrides(assignments: Iterable[str]) -> dict[str, Any]:
    """From `KEY=VALUE` texts, where each value is YAML."""
    overrides = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not (all(key.split(".")) and equals and text):
            raise InputError(f"--set {printable(assignment)}: expected KEY=VALUE, as in --set workload.tasks=500.")
        if key in overrides:
            raise InputError(f"--set {printable(key)}: given twice. To try several values: --set 'sweep.{key}=[1, 2]'.")
        document = parse_yaml(text, f"--set {key}", key)
        if document.repeats:
            raise InputError(document.repeats[0][1])
        overrides[key] = document.value
    return overrides


def with_overrides(data: dict[str, Any], overrides: Mapping[str, Any]) -> tuple[dict[str, Any], list[Problem]]:
    """The order in which they are given does not matter: what replaces more goes first."""

    def turn(key: str) -> tuple[bool, bool, bool, int]:
        return not is_within(key, "sweep"), "." in key, not is_within(key, "workload.trace"), len(key)

    problems = []
    for key in sorted(overrides, key=turn):
        try:
            data = _with_override(data, key, overrides[key])
        except ScenarioError as error:
            problems += error.problems
    return data, problems


def _with_override(data: dict[str, Any], key: str, value: Any) -> dict[str, Any]:
    sweep = data["sweep"] if isinstance(data.get("sweep"), dict) else {}
    if key.startswith("sweep."):
        return data | {"sweep": _with_sweep_entry(sweep, key.removeprefix("sweep."), value)}
    if isinstance(cases := sweep.get(key), dict) and not isinstance(value, dict):
        chosen = [str(case) for case in (value if isinstance(value, list) else [value])]
        if unknown := [case for case in chosen if case not in cases]:
            raise ScenarioError([Problem(key, f"unknown case {unknown[0]!r}. {suggest(unknown[0], cases)}")], Origin())
        return data | {"sweep": sweep | {key: {case: cases[case] for case in chosen}}}
    if value is not None and (is_within(key, "workload.trace") or (key == "workload" and has_key(value, "trace"))):
        data, sweep = _without_poisson_tasks(data, sweep)
    if key == "sweep" or not sweep:
        return with_key(data, key, value)
    swept = swept_keys(sweep)
    if above := [other for other in swept if other != key and is_within(key, other)]:
        text = f"can have no effect, because the sweep replaces all of {above[0]}. Set that, or change the sweep."
        raise ScenarioError([Problem(key, text)], Origin())
    replaced = {
        other for other in swept if other == key or (is_within(other, key) and has_key(value, other[len(key) + 1 :]))
    }
    changed = with_key(data | {"sweep": _without(sweep, replaced)}, key, value)
    return _without_sweeps_of_absent_policies(changed, data) if key == "policies" else changed


def with_policies(data: dict[str, Any], wanted: Iterable[Any]) -> dict[str, Any]:
    """Each of `wanted` is the name of a listed policy, or else anything that `policies` takes."""
    entries = data["policies"] if isinstance(data.get("policies"), list) else []
    listed = {entry_name(entry) or "": entry for entry in entries}
    alike = {spelling(name): entry for name, entry in listed.items()}
    chosen: list[Any] = []
    for one in wanted:
        entry = listed.get(one, alike.get(spelling(one), one)) if isinstance(one, str) else one
        if full_entry(entry) not in chosen:
            chosen.append(full_entry(entry))
    return _without_sweeps_of_absent_policies(data | {"policies": chosen}, data)


def swept_keys(sweep: dict[str, Any]) -> list[str]:
    keys = [name for name, entry in sweep.items() if not isinstance(entry, dict)]
    cases = [case for entry in sweep.values() if isinstance(entry, dict) for case in entry.values()]
    return [str(key) for key in keys + [key for case in cases if isinstance(case, dict) for key in case]]


def _without_poisson_tasks(data: dict[str, Any], sweep: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """To give a scenario a trace is to replace its tasks, and any sweep over them."""
    swept = {key for key in swept_keys(sweep) if any(is_within(key, f"workload.{one}") for one in POISSON_KEYS)}
    if isinstance(workload := data.get("workload"), dict):
        data = data | {"workload": {key: item for key, item in workload.items() if key not in POISSON_KEYS}}
    return (data | {"sweep": _without(sweep, swept)}, _without(sweep, swept)) if swept else (data, sweep)


def _with_sweep_entry(sweep: dict[str, Any], name: str, entry: Any) -> dict[str, Any]:
    for label, cases in sweep.items():
        for case, values in cases.items() if isinstance(cases, dict) else ():
            if is_within(name, above := f"{label}.{case}") and isinstance(values, dict | None):
                changed = entry if name == above else (values or {}) | {name[len(above) + 1 :]: entry}
                return sweep | {label: cases | {case: changed}}
    if entry is None and name in sweep:
        return {other: steps for other, steps in sweep.items() if other != name}
    return sweep | {name: entry}


def _without_sweeps_of_absent_policies(data: dict[str, Any], before: dict[str, Any]) -> dict[str, Any]:
    sweep, now, then = data.get("sweep"), data.get("policies"), before.get("policies")
    if not (isinstance(sweep, dict) and isinstance(now, list) and isinstance(then, list)):
        return data
    absent = set(policy_keys(then)) - set(policy_keys(now))
    keys = {key for key in swept_keys(sweep) if any(is_within(key, f"policies.{name}") for name in absent)}
    return data | {"sweep": _without(sweep, keys)}


def _without(sweep: dict[str, Any], keys: set[str]) -> dict[str, Any]:
    """The sweep less these keys, and less any cases that set nothing else."""
    kept: dict[str, Any] = {}
    for name, entry in sweep.items():
        if isinstance(entry, dict) and keys.intersection(swept_keys({name: entry})):
            cases = {
                case: {key: item for key, item in values.items() if key not in keys}
                if isinstance(values, dict)
                else values
                for case, values in entry.items()
            }
            kept |= {name: cases} if any(cases.values()) else {}
        elif name not in keys:
            kept[name] = entry
    return kept
