"""What the results call each value of a swept key."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Label = bool | int | float | str
_NULL_IS_UNLIMITED = ("backlog", "global", "cluster", "bandwidth_mbps", "max_exec_ms", "limit")


def value_labels(key: str, values: list[Any]) -> list[Label]:
    """Labels of one type, so that they make one column. They do not depend on where the files are kept."""
    kinds = {type(value) for value in values}
    if kinds == {bool} or (kinds == {int} and max(map(abs, values)) < 2**63):
        return list(values)
    if kinds <= {int, float} and float in kinds:
        return [float(value) for value in values]
    folders = [Path(text).parent for text in _texts(values) if Path(text).is_absolute()]
    shared = f"{os.path.commonpath(folders).rstrip(os.sep)}{os.sep}" if folders else ""
    null = "unlimited" if key.rpartition(".")[2] in _NULL_IS_UNLIMITED and "params" not in key else "none"
    return [null if value is None else _text(value, shared) for value in values]


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _text(value: Any, folder: str) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {_text(item, folder)}" for name, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(_text(item, folder) for item in value) + "]"
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    return str(getattr(value, "__name__", value)).removeprefix(folder)
