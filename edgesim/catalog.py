"""Policies by the names that scenarios give them: an entry point, `file.py:Class`, `module:Class` or a class."""

import copy
import inspect
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from edgesim.errors import InputError
from edgesim.scenario.names import suggest
from edgesim.scenario.paths import bundled_scenarios
from edgesim.scenario.policy_names import installed_name, installed_policies
from edgesim.scenario.schema import PolicyChoice, PolicyEntry, Scenario
from edgesim.scenario.sweep import Point, sweep_points
from edgesim.simulation.policy import Policy
from edgesim.usercode import describe_exception, load_file

_EXTRA_OF_MODULE = {"pymoo": "metaheuristics"}


def list_policies() -> dict[str, str]:
    """The installed policies' names, each with a line about it."""
    return {name: _describe_policy(name) for name in installed_policies()}


def list_scenarios() -> dict[str, str]:
    """The bundled scenarios' names, each with the comment that opens its file."""
    first_lines = {name: file.read_text("utf-8").partition("\n")[0] for name, file in bundled_scenarios().items()}
    return {name: line.removeprefix("#").strip() for name, line in first_lines.items()}


def _describe_policy(name: str) -> str:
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
    policies = [construct(resolve(choice.use), choice.params) for choice in policy_choices(entry).values()]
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
        construct(policy_class, choice.params)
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
            hint = suggest(name, named) if named else f"{policy_class.__name__} takes none."
            problems.append((f".params.{name}", f"unknown parameter. {hint}"))
        elif name in named and isinstance(value, str) and (expected := _instead_of_text(named[name])):
            problems.append((f".params.{name}", f"found {value!r}, expected {expected}."))
    return problems


def _instead_of_text(parameter: inspect.Parameter) -> str | None:
    """What a parameter wants if it is not text. In YAML `no` is text, which Python would take as true."""
    kind = type(parameter.default) if parameter.annotation is parameter.empty else parameter.annotation
    name = str(kind.__name__ if isinstance(kind, type) else kind).removesuffix(" | None")
    if name in ("int", "float") and parameter.annotation is not parameter.empty:
        return "a number"
    return "true or false" if name == "bool" else None


def construct(policy_class: type[Policy], params: dict[str, Any]) -> Policy:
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
        hint = suggest(name, classes) if classes else "It has no subclass of edgesim.Policy."
        raise InputError(f"{source} has no class {name!r}. {hint}")
    return found


def _installed(name: str) -> object:
    if name.endswith(".py"):
        raise InputError(f"name the class as well, as in {name}:MyPolicy.")
    points = installed_policies()
    point = points.get(installed_name(name) or "")
    if point is None:
        raise InputError(f"unknown policy {name!r}. {suggest(name, points)} Name your own as file.py:Class.")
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
