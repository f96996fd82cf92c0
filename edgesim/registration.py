"""Registers the Gymnasium environments as soon as both packages are imported, in either order.

Importing Gymnasium here would triple the time that the command line takes to start.
"""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


def register_environments() -> None:
    if "gymnasium" in sys.modules:
        _register(sys.modules["gymnasium"])
    else:
        sys.meta_path.insert(0, _AfterImport())


def _register(gymnasium: ModuleType) -> None:
    for level in ("Gateway", "Cluster"):
        # No wrappers, so that `action_masks` is within reach. The environments check the order of calls themselves.
        entry_point = f"edgesim.environments:{level}Env"
        gymnasium.register(f"edgesim/{level}-v0", entry_point, order_enforce=False, disable_env_checker=True)


class _AfterImport:
    def find_spec(self, name: str, path: Any = None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != "gymnasium":
            return None
        specs = (finder.find_spec(name, path, target) for finder in sys.meta_path[sys.meta_path.index(self) + 1 :])
        spec = next(filter(None, specs), None)
        if spec and spec.loader:
            run_module = spec.loader.exec_module

            def run_and_register(module: ModuleType) -> None:
                run_module(module)
                _register(module)

            spec.loader.exec_module = run_and_register  # type: ignore[method-assign]
        return spec
