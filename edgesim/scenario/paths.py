"""Paths in a scenario are made absolute on loading, so that nothing later depends on the current folder."""

import os
import re
from importlib import resources
from pathlib import Path
from typing import Any

_TRACE = re.compile(r"workload\.trace\.path")
_SCENARIO = re.compile(r"training\.(environments|validation)\.\d+")
_MODEL = re.compile(r"training\.start_from|policies\..+\.params\.model")
_PARAMETER = re.compile(r"policies\..+\.params\..+")
_POLICY_FILE = re.compile(r"(?P<file>.+\.py)\s*:\s*(?P<name>[^:/\\]+)")


def bundled_scenarios() -> dict[str, Path]:
    folder = Path(str(resources.files("edgesim.scenarios")))
    return {file.stem: file for file in sorted(folder.glob("*.yaml"))}


def with_absolute_paths(value: Any, folder: Path, key: str = "") -> Any:
    """`value` is that of the dotted `key`, or the whole scenario."""
    if key == "sweep" and isinstance(value, dict):
        return {name: _swept(entry, folder, str(name)) for name, entry in value.items()}
    if key == "policies" and isinstance(value, str | type):
        value = [value]
    if key == "workload.trace" and isinstance(value, str):
        value = {"path": value}
    if isinstance(value, dict):
        return {
            name: with_absolute_paths(item, folder, f"{key}.{name}".removeprefix(".")) for name, item in value.items()
        }
    if isinstance(value, list):
        return [with_absolute_paths(item, folder, f"{key}.{position}") for position, item in enumerate(value)]
    return _resolved(value, folder, key) if isinstance(value, str) and value and "\0" not in value else value


def _swept(entry: Any, folder: Path, key: str) -> Any:
    if isinstance(entry, list):
        return [with_absolute_paths(value, folder, key) for value in entry]
    if isinstance(entry, dict):
        return {str(case): with_absolute_paths(values, folder) for case, values in entry.items()}
    return entry


def _resolved(text: str, folder: Path, key: str) -> str:
    if _TRACE.fullmatch(key):
        return _absolute(text, folder)
    if _SCENARIO.fullmatch(key):
        path = _absolute(text, folder)
        return path if _exists(path) else str(bundled_scenarios().get(text, path))
    if _MODEL.fullmatch(key):
        path = _absolute(text, folder)
        return path if _exists(path) or Path(text).name != text else text
    if _PARAMETER.fullmatch(key):
        # A plain word stays a word, even if a file or folder happens to have that name.
        path = _absolute(text, folder)
        return path if re.search(r"\w", text) and re.search(r"[./\\]", text) and _exists(path) else text
    if key.startswith("policies.") and not key.endswith(".name") and (policy := _POLICY_FILE.fullmatch(text.strip())):
        return f"{_absolute(policy['file'], folder)}:{policy['name']}"
    return text


def _absolute(text: str, folder: Path) -> str:
    path = folder / os.path.expanduser(text)  # noqa: PTH111 - Path.expanduser raises on a name such as ~draft.csv
    return os.path.realpath(path) if ".." in path.parts else str(path)


def _exists(path: str) -> bool:
    return os.path.exists(path)  # noqa: PTH110 - Path.exists raises on text too long to be a path
