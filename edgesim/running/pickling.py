"""Python objects on their way to workers, classes from notebooks and loose files among them."""

import hashlib
import io
import pickletools
import re
import sys
import uuid
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from edgesim.errors import InputError
from edgesim.usercode import is_users


class UnsendableError(InputError):
    """Something holds what pickle cannot, such as a lock or an open file."""


class _Pickler(cloudpickle.Pickler):
    """Notes the modules that the pickle draws on."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.modules: set[str] = set()

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, type | FunctionType):
            self.modules.add(value.__module__)
        elif isinstance(value, ModuleType):
            self.modules.add(value.__name__)
        return super().reducer_override(value)


def pack(value: object, embeds: Callable[[ModuleType], bool] = lambda module: True) -> bytes:
    """Pickle `value` with the code itself of the user's own modules, or of those of them that `embeds` picks."""
    registered: list[ModuleType] = []
    try:
        while True:
            packed, names = _dumps(value)
            names -= {"__main__", *cloudpickle.list_registry_pickle_by_value()}
            modules = [sys.modules[name] for name in names & sys.modules.keys()]
            missing = [module for module in modules if is_users(module) and embeds(module)]
            if not missing:
                return packed
            for module in missing:
                cloudpickle.register_pickle_by_value(module)
                registered.append(module)
    finally:
        for module in registered:
            cloudpickle.unregister_pickle_by_value(module)


def object_sha256(value: object) -> str:
    """A hash of an object and of the user's code in it. What cannot be pickled equals nothing, not even itself."""
    try:
        packed = pack(value)
    except UnsendableError:
        packed = cloudpickle.dumps(uuid.uuid4().bytes)
    digest = hashlib.sha256()
    for operation, argument, _ in pickletools.genops(packed):
        # cloudpickle gives each class a random name in each process.
        if not (isinstance(argument, str) and re.fullmatch("[0-9a-f]{12}4[0-9a-f]{19}", argument)):
            digest.update(repr((operation.name, argument)).encode())
    return digest.hexdigest()


def _dumps(value: object) -> tuple[bytes, set[str]]:
    file = io.BytesIO()
    pickler = _Pickler(file)
    try:
        pickler.dump(value)
    except Exception as error:
        raise UnsendableError(
            f"A policy or its params cannot be sent to worker processes ({error}). "
            "Put the class in a file and name it as file.py:Class, or run with jobs=1."
        ) from error
    return file.getvalue(), pickler.modules
