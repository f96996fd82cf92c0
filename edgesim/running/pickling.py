"""Python objects on their way to workers, classes from notebooks and loose files among them."""

import hashlib
import pickletools
import re
import sys
from collections.abc import Callable
from types import ModuleType

import cloudpickle

from edgesim.errors import InputError
from edgesim.usercode import is_users


def pack(value: object, is_missing_there: Callable[[ModuleType], bool]) -> bytes:
    """Pickle `value`, with the code itself of any of the user's modules that the receiver could not import."""
    registered: list[ModuleType] = []
    try:
        while True:
            packed = _dumps(value)
            known = cloudpickle.list_registry_pickle_by_value()
            missing = [one for one in users_modules(packed) if one.__name__ not in known and is_missing_there(one)]
            if not missing:
                return packed
            for module in missing:
                cloudpickle.register_pickle_by_value(module)
                registered.append(module)
    finally:
        for module in registered:
            cloudpickle.unregister_pickle_by_value(module)


def users_modules(packed: bytes) -> list[ModuleType]:
    """The user's own modules that a pickle names."""
    names = {argument for _, argument, _ in pickletools.genops(packed) if isinstance(argument, str)}
    modules = (sys.modules[name] for name in sorted(names & sys.modules.keys() - {"__main__"}))
    return [module for module in modules if is_users(module)]


def pickle_sha256(packed: bytes) -> str:
    """A hash that leaves out the random name which cloudpickle gives each class in each process."""
    digest = hashlib.sha256()
    for operation, argument, _ in pickletools.genops(packed):
        if not (isinstance(argument, str) and re.fullmatch("[0-9a-f]{12}4[0-9a-f]{19}", argument)):
            digest.update(repr((operation.name, argument)).encode())
    return digest.hexdigest()


def _dumps(value: object) -> bytes:
    try:
        packed: bytes = cloudpickle.dumps(value)
    except Exception as error:
        raise InputError(
            f"A policy or its params cannot be sent to worker processes ({error}). "
            "Put the class in a file and name it as file.py:Class, or run with jobs=1."
        ) from error
    return packed
