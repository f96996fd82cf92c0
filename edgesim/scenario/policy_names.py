"""The short ways to list a policy, and the name that each gets in the results."""

from functools import cache
from importlib import metadata
from typing import Any

from edgesim.scenario.names import spelling


@cache
def installed_policies() -> dict[str, metadata.EntryPoint]:
    """The `edgesim.policies` entry points by name. None is imported until it is used."""
    return {point.name: point for point in metadata.entry_points(group="edgesim.policies")}


def installed_name(typed: str) -> str | None:
    """`round-robin` for `Round_Robin`, and None if no such policy is installed."""
    if typed in installed_policies():
        return typed
    return next((name for name in installed_policies() if spelling(name) == spelling(typed)), None)


def full_choice(given: Any) -> Any:
    """`{use: sjf}` for `sjf`. What cannot be a policy is left for the schema to refuse."""
    if isinstance(given, str | type) or hasattr(given, "pick_cluster"):  # The catalogue explains an object.
        given = {"use": given}
    if isinstance(given, dict) and isinstance(use := given.get("use"), str) and ":" not in use:
        return {**given, "use": installed_name(use) or use}
    return given


def full_entry(given: Any) -> Any:
    """An entry of `policies` with its `name`, and with every short form written out."""
    entry = full_choice(given)
    if not isinstance(entry, dict):
        return entry
    entry = entry | {level: full_choice(entry[level]) for level in ("gateway", "cluster") if level in entry}
    name = entry.get("name")
    if name is None:
        parts = [entry] if "use" in entry else [entry.get("gateway"), entry.get("cluster")]
        name = "+".join(_default_name(part.get("use")) for part in parts if isinstance(part, dict)) or "policy"
    elif not entry.keys() & {"use", "gateway", "cluster"} and (use := installed_name(str(name))):
        entry["use"] = use
    return entry | {"name": name}


def _default_name(use: object) -> str:
    if isinstance(use, str):
        return use.rpartition(":")[2].strip() or "policy"
    return use.__name__ if isinstance(use, type) else "policy"


def entry_name(entry: Any) -> str | None:
    entry = full_entry(entry)
    return str(entry["name"]) if isinstance(entry, dict) else None
