"""Finding a scenario file and reading its keys."""

from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from edgesim.errors import InputError
from edgesim.scenario import limits
from edgesim.scenario.keys import policy_keys
from edgesim.scenario.names import closest, listed, printable, shown
from edgesim.scenario.paths import bundled_scenarios, with_absolute_paths
from edgesim.scenario.places import Origin, Place
from edgesim.scenario.yaml_text import Document, parse_yaml


class Written(NamedTuple):
    """A scenario as it was given, with absolute paths but unchecked."""

    data: dict[str, Any]
    origin: Origin
    repeats: list[tuple[Place, str]]


def scenario_file(source: str | PathLike[str]) -> Path:
    """The file at this path, or else the bundled scenario of this name."""
    path, bundled, name = Path(source).expanduser(), bundled_scenarios(), printable(str(source))
    if path.exists() and not path.is_dir():
        return path
    if str(source) in bundled:
        return bundled[str(source)]
    if path.is_dir():
        example = min(path.glob("*.y*ml"), default=path / "study.yaml")
        raise InputError(f"{name}: this is a folder. Name a scenario file, such as {printable(str(example))}.")
    match = closest(str(source), [*map(str, path.parent.glob("*.y*ml")), *bundled])
    hint = f"Did you mean {printable(match)}?" if match else f"The bundled ones are {listed(list(bundled), 30)}."
    raise InputError(f"{name}: no such file or bundled scenario. {hint}")


def read_scenario_file(source: str | PathLike[str]) -> Written:
    try:
        file = scenario_file(source)
        value, places, repeats = _document(file)
    except (OSError, RuntimeError) as error:  # The second is for a ~name that is no user's.
        cause = getattr(error, "strerror", error)
        raise InputError(f"{printable(str(source))}: cannot be read ({cause}). Check the path.") from None
    data = with_absolute_paths(value, file.absolute().parent)
    if data.get("name") is None:
        data["name"] = printable(file.stem)[: limits.NAME_LENGTH]
    if isinstance(data.get("policies"), list):
        names = {str(position): name for position, name in enumerate(policy_keys(data["policies"]))}
        for key, place in list(places.items()):
            section, position, *rest = [*key.split(".", 2), ""]
            if section == "policies" and position in names:
                places[".".join([section, names[position], *rest[:-1]])] = place
    return Written(data, Origin(places, file=file.absolute()), repeats)


def _document(file: Path) -> Document:
    with file.open("rb") as stream:
        content = stream.read(limits.SCENARIO_BYTES + 1)
    place = Place(str(file))
    if len(content) > limits.SCENARIO_BYTES:
        hint = "Is it a trace? Name that under workload.trace. For many like clusters, use count."
        raise InputError(f"{place}: over the limit of {limits.SCENARIO_BYTES:,} bytes for a scenario. {hint}")
    if b"\0" in content:
        raise InputError(f"{place}: this is not UTF-8 text. Save it as plain text in UTF-8.")
    document = parse_yaml(content.decode("utf-8-sig", errors="replace"), str(file))
    if not isinstance(document.value, dict):
        hint = "`edgesim init DIR` writes an example."
        raise InputError(f"{place}:1: found {shown(document.value)}, expected a scenario's keys. {hint}")
    return document
