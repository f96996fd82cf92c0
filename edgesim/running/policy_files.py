"""The files that decide what a policy does: its code, its model, and others that its params name."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from edgesim.running.files import files_under
from edgesim.simulation.policy import Policy
from edgesim.usercode import is_users, with_local_imports


def code_files(policy: type[Policy]) -> list[Path]:
    """The files of the class and of the policies that it extends, with their packages or the files they import."""
    found: list[Path] = []
    for parent in policy.__mro__:
        module = sys.modules.get(parent.__module__)
        file = Path(getattr(module, "__file__", None) or "")
        if not module or module.__name__ == "__main__" or parent in Policy.__mro__ or not file.is_file():
            continue
        if is_users(module):
            found += with_local_imports(file)
            package = sys.modules.get(module.__name__.partition(".")[0])
            found += [source for folder in getattr(package, "__path__", []) for source in _sources(Path(folder))]
        elif issubclass(parent, Policy):
            found += _sources(file.parent) if module.__package__ else [file]
    return list(dict.fromkeys(found))


def _sources(folder: Path) -> list[Path]:
    return [file for file in files_under(folder) if file.suffix == ".py"]


def model_files(policy: type[Policy], params: dict[str, Any]) -> list[Path]:
    """What the policy is known to read: its `model`, and its own `input_files`."""
    model = _as_path(params.get("model"))
    paths = [Path(path).absolute() for path in policy.input_files(params)]
    paths += [model] if model and model.exists() else []
    return list(dict.fromkeys(file for path in paths for file in files_under(path)))


def named_files(params: dict[str, Any]) -> list[Path]:
    """The files that params name, at any depth."""
    found: list[Path] = []

    def note(path: Path) -> None:
        found.append(path)

    replace_paths(params, note)
    return [path for path in found if _is_file(path)]


def replace_paths(value: Any, replacement: Callable[[Path], Path | None]) -> Any:
    """A copy of `value` in which absolute paths, as text or `Path`, are replaced where `replacement` gives one."""
    if type(value) is dict:
        return {key: replace_paths(part, replacement) for key, part in value.items()}
    if type(value) in (list, tuple):
        return type(value)(replace_paths(part, replacement) for part in value)
    path = _as_path(value)
    new = replacement(path) if path else None
    return value if new is None else type(value)(new)


def _as_path(value: object) -> Path | None:
    return Path(value) if isinstance(value, str | Path) and Path(value).is_absolute() else None


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # Any text that starts with a slash gets here, however long.
        return False
