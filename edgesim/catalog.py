"""Policies by the names that scenarios give them: an entry point, `file.py:Class`, `module:Class` or a class."""

import copy
import difflib
import inspect
import re
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module, metadata
from pathlib import Path
from types import ModuleType
from typing import Any

from edgesim.errors import InputError
from edgesim.scenario.schema import PolicyChoice, PolicyEntry, Scenario
from edgesim.scenario.sweep import Point, sweep_points
from edgesim.simulation.policy import Policy
from edgesim.usercode import describe_exception, load_file

_EXTRA_OF_MODULE = {"pymoo": "metaheuristics"}


@cache
def installed_policies() -> dict[str, metadata.EntryPoint]:
    """The `edgesim.policies` entry points by name. None is imported until it is used."""
    return {point.name: point for point in metadata.entry_points(group="edgesim.policies")}


def describe_policy(name: str) -> str:
    """The first line of an installed policy's docstring, or why it cannot be used."""
    try:
        return (inspect.getdoc(resolve_policy(name)) or "").partition("\n")[0]
    except InputError as error:
        return str(error)


def policy_file(use: object) -> Path | None:
    """The file of a `file.py:Class`."""
    source = use.rpartition(":")[0].strip() if isinstance(use, str) else ""
    return Path(source).absolute() if source.endswith(".py") else None


def resolve_policy(use: object) -> type[Policy]:
    found = _find(use.strip()) if isinstance(use, str) else use
    if isinstance(found, Policy):
        raise InputError(f"each run needs its own policy object: pass the class {type(found).__name__} and its params.")
    if not _is_policy_class(found):
        raise InputError(f"{getattr(found, '__name__', use)} is not a subclass of edgesim.Policy.")
    return found  # type: ignore[return-value]


def policy_choices(entry: PolicyEntry) -> dict[str, PolicyChoice]:
    """An entry's one policy, or its gateway's and its clusters', by dotted key."""
    key = f"policies.{entry.name}"
    if entry.gateway and entry.cluster:
        return {f"{key}.gateway": entry.gateway, f"{key}.cluster": entry.cluster}
    return {key: PolicyChoice.model_construct(use=entry.use, params=entry.params)}


def build_policies(
    entry: PolicyEntry, resolve: Callable[[Any], type[Policy]] = resolve_policy
) -> tuple[Policy, Policy]:
    """New objects for one run's gateway and clusters: the same one twice, unless the entry mixes two policies."""
    policies = [_construct(resolve(choice.use), choice.params) for choice in policy_choices(entry).values()]
    return policies[0], policies[-1]


def distinct_choices(points: Iterable[Point]) -> list[tuple[str, str, PolicyChoice]]:
    """Each policy with each of its sets of params, once, as (the entry's name, the dotted key, the choice)."""
    distinct = {
        (key, repr(choice)): (entry.name, key, choice)
        for point in points
        for entry in point.scenario.policies
        for key, choice in policy_choices(entry).items()
    }
    return list(distinct.values())


def check_policies(scenario: Scenario, points: Iterable[Point] | None = None) -> None:
    """Raise one `InputError` for every policy of the sweep that cannot be found, built or given its files."""
    problems = []
    for _, key, choice in distinct_choices(points or sweep_points(scenario)):
        problems += [f"{scenario.locate(key + place)}: {problem}" for place, problem in _problems(choice)]
    if problems:
        raise InputError("\n".join(dict.fromkeys(problems)))


def _problems(choice: PolicyChoice) -> list[tuple[str, str]]:
    """What is wrong, each with the rest of its dotted key."""
    try:
        policy_class = resolve_policy(choice.use)
        if problems := _param_problems(policy_class, choice.params):
            return problems
        _construct(policy_class, choice.params)
        policy_class.input_files(choice.params)
    except ValueError as error:
        return [("", str(error))]
    except (Exception, SystemExit) as error:
        return [("", f"the policy could not be created. {describe_exception(error)}")]
    return []


def _param_problems(policy_class: type[Policy], params: dict[str, Any]) -> list[tuple[str, str]]:
    parameters = inspect.signature(policy_class).parameters.values()
    named = {one.name: one for one in parameters if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY)}
    takes_any = any(one.kind is one.VAR_KEYWORD for one in parameters)
    problems = [
        ("", f"{policy_class.__name__} needs the parameter {name}. Add it under params.")
        for name, parameter in named.items()
        if parameter.default is parameter.empty and name not in params
    ]
    for name, value in params.items():
        if name not in named and not takes_any:
            hint = _suggest(name, named) or f"{policy_class.__name__} takes {', '.join(named) or 'none'}."
            problems.append((f".params.{name}", f"unknown parameter. {hint}"))
        elif name in named and named[name].annotation in (int, float, "int", "float") and isinstance(value, str):
            problems.append((f".params.{name}", f"found {value!r}, expected a number."))
    return problems


def _construct(policy_class: type[Policy], params: dict[str, Any]) -> Policy:
    # A copy, so that a policy that changes a list it was given cannot affect the next run.
    return policy_class(**copy.deepcopy(params))


def _find(use: str) -> object:
    if ":" not in use:
        return _installed(use)
    source, _, name = (part.strip() for part in use.rpartition(":"))
    if file := policy_file(use):
        if not file.is_file():
            raise InputError(f"there is no file {file}.")
        module = _import(source, lambda: load_file(file))
    else:
        module = _import(source, lambda: import_module(source))
    found: object = module
    for part in name.split("."):
        found = getattr(found, part, None)
    if found is None:
        classes = [key for key, value in vars(module).items() if _is_policy_class(value) and value is not Policy]
        hint = _suggest(name, classes) or f"Its policies: {', '.join(classes) or 'none'}."
        raise InputError(f"{source} has no class {name!r}. {hint}")
    return found


def _installed(name: str) -> object:
    if name.endswith(".py"):
        raise InputError(f"name the class as well, as in {name}:MyPolicy.")
    points = installed_policies()
    alike = {_spelling(key): point for key, point in points.items()}
    point = points.get(name) or alike.get(_spelling(name))
    if point is None:
        hint = _suggest(name.lower(), points) or f"Installed: {', '.join(points)}. Name your own as file.py:Class."
        raise InputError(f"unknown policy {name!r}. {hint}")
    _import(point.name, lambda: import_module(point.module))
    return point.load()


def _import(what: str, load: Callable[[], ModuleType]) -> ModuleType:
    try:
        return load()
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        missing = error.name or "" if isinstance(error, ModuleNotFoundError) else ""
        if extra := _EXTRA_OF_MODULE.get(missing.partition(".")[0]):
            raise InputError.missing_extra(what, extra) from None
        if missing and f"{what}.".startswith(f"{missing}."):
            raise InputError(f"no module {what} is installed. For a file, write {what}.py:Class.") from None
        raise InputError(f"{what} could not be imported. {describe_exception(error)}") from None


def _is_policy_class(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Policy)


def _spelling(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


def _suggest(name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, list(known), n=1)
    return f"Did you mean {close[0]}?" if close else ""
