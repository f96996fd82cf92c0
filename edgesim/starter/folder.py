"""Writing the starter files."""

import json
from os import PathLike
from pathlib import Path

from edgesim.errors import InputError
from edgesim.starter.editor_schema import json_schema

TEMPLATE = Path(__file__).with_name("template")


def init(folder: str | PathLike[str]) -> list[Path]:
    """Write a scenario, its policy and its schema, and return their paths in that order. Nothing is replaced."""
    folder = Path(folder).expanduser()
    contents = {folder / name: (TEMPLATE / name).read_bytes() for name in ("study.yaml", "my_policy.py")}
    contents[folder / "scenario.schema.json"] = f"{json.dumps(json_schema(), indent=2)}\n".encode()
    try:
        if taken := [path.name for path in contents if path.exists() or path.is_symlink()]:
            raise InputError(f"{folder}: it already has {' and '.join(taken)}. Choose another folder, or move that.")
        folder.mkdir(parents=True, exist_ok=True)
        for path, content in contents.items():
            with path.open("xb") as file:
                file.write(content)
    except OSError as error:
        raise InputError(f"{folder}: cannot write here ({error.strerror}). Choose another folder.") from None
    return list(contents)
