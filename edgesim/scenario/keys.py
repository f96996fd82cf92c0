"""Dotted keys: which there are, and how to set one."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, get_args, get_origin

from pydantic.fields import FieldInfo

from edgesim.scenario.names import suggest
from edgesim.scenario.places import Origin, Problem, ScenarioError
from edgesim.scenario.policy_names import entry_name, full_entry
from edgesim.scenario.schema import Scenario
from edgesim.scenario.section import Section

ANY_NAME, ANY_POSITION = "NAME", "N"
Pattern = tuple[str, ...]
NAMED_GROUPS = (("node_types",), ("clusters",), ("workload", "types"))


@cache
def known_keys() -> dict[Pattern, FieldInfo]:
    """Every key in the schema's order, such as `("clusters", ANY_NAME, "count")`."""
    return dict(_keys_under((), Scenario))


def _keys_under(above: Pattern, annotation: Any) -> Iterator[tuple[Pattern, FieldInfo]]:
    if isinstance(annotation, type) and issubclass(annotation, Section):
        for name, field in annotation.model_fields.items():
            yield (*above, field.alias or name), field
            yield from _keys_under((*above, field.alias or name), field.annotation)
    else:
        step = {dict: (ANY_NAME,), list: (ANY_POSITION,)}.get(get_origin(annotation), ())
        for argument in get_args(annotation):
            yield from _keys_under((*above, *step), argument)


def keys_in(section: Sequence[object]) -> dict[str, FieldInfo]:
    """The keys that the section at this path may have."""
    return {
        pattern[-1]: field
        for pattern, field in known_keys().items()
        if len(pattern) == len(section) + 1
        and all(step in (ANY_NAME, ANY_POSITION, part) for step, part in zip(pattern, section, strict=False))
    }


def dotted(path: Sequence[object], data: dict[str, Any]) -> str:
    """The key of a path. Policies go by their names."""
    parts = list(path)
    if len(parts) > 1 and parts[0] == "policies" and isinstance(parts[1], int):
        parts[1] = policy_keys(data["policies"])[parts[1]]
    return ".".join(map(str, parts))


def policy_keys(entries: list[Any]) -> list[str]:
    """Each entry's name, or its position if it has none or an earlier one took it."""
    keys: dict[str, None] = {}
    for position, entry in enumerate(entries):
        name = entry_name(entry)
        keys[name if name and name not in keys else str(position) if str(position) not in keys else f"#{position}"] = (
            None
        )
    return list(keys)


def has_key(data: Any, key: str) -> bool:
    if not isinstance(data, dict):
        return False
    name, rest = _split(key, list(data))
    return name in data and (not rest or has_key(data[name], rest))


def with_key(data: dict[str, Any], key: str, value: Any) -> dict[str, Any]:
    """A copy of `data` with one dotted key set. It shares whatever the key does not lead through."""
    try:
        changed: dict[str, Any] = _with_key(data, (), key, value)
    except LookupError as error:
        raise ScenarioError([Problem(key, error.args[0])], Origin()) from None
    return changed


def _with_key(container: Any, above: Pattern, key: str, value: Any) -> Any:
    if isinstance(container, list):
        items = [full_entry(entry) for entry in container] if above == ("policies",) else list(container)
        positions = [str(position) for position in range(len(items))]
        names = policy_keys(items) if above == ("policies",) else positions
        name, rest = _split(key, names)
        if name not in names + positions:
            raise LookupError(f"{'.'.join(above)} has no entry {name!r}. {suggest(name, names)}")
        position = (names if name in names else positions).index(name)
        items[position] = _with_key(items[position], (*above, name), rest, value) if rest else value
        return items
    mapping = dict(container) if isinstance(container, dict) else {}
    name, rest = _split(key, list(mapping))
    if above in NAMED_GROUPS and (rest or value is None) and name not in mapping:
        raise LookupError(f"{'.'.join(above)} has no entry {name!r}. {suggest(name, mapping)}")
    if above in NAMED_GROUPS and not rest and value is None:
        del mapping[name]
    else:
        mapping[name] = _with_key(mapping.get(name), (*above, name), rest, value) if rest else value
    return mapping


def _split(key: str, names: list[str]) -> tuple[str, str]:
    """The first step of a key, and the rest. A name may have dots of its own."""
    fitting = [name for name in names if key == name or key.startswith(f"{name}.")]
    name = max(fitting, key=len, default=key.partition(".")[0])
    return name, key[len(name) + 1 :]
