"""Where each key was given, so that a message can point at it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from edgesim.errors import InputError
from edgesim.scenario.names import printable

MOST_SHOWN = 50


class Problem(NamedTuple):
    key: str
    """Dotted; empty for the scenario as a whole."""
    text: str
    """The cause, then the fix."""


class Place(NamedTuple):
    source: str
    line: int = 0

    def __str__(self) -> str:
        return f"{printable(self.source)}:{self.line}" if self.line else printable(self.source)


@dataclass(frozen=True)
class Origin:
    """Scenarios with the same settings are equal wherever they came from, so no field is compared."""

    places: Mapping[str, Place] = field(default_factory=dict, compare=False)
    """By dotted key. A key that is not listed has the place of the nearest one above it."""
    earlier: "Origin | None" = field(default=None, compare=False)
    """What these keys were set on top of."""
    file: Path | None = field(default=None, compare=False)

    def then(self, places: Mapping[str, Place]) -> "Origin":
        return Origin(places, self, self.file) if places else self

    def place(self, key: str) -> Place:
        for above in _key_and_above(key):
            if above in self.places:
                return self.places[above]
        return self.earlier.place(key) if self.earlier else Place("")

    def blame(self, key: str) -> Place:
        """Where a mistake at `key` was made: by what was set inside it afterwards, if anything was."""
        if self.earlier and not is_within(key, "policies") and not any(is_within(key, one) for one in self.places):
            inside = (place for one, place in self.places.items() if is_within(one, key))
            return next(inside, None) or self.earlier.blame(key)
        return self.place(key)

    def locate(self, key: str) -> str:
        return _joined(self.place(key), key)


class ScenarioError(InputError):
    """Everything that is wrong with a scenario, a line each."""

    def __init__(self, problems: Iterable[Problem], origin: Origin, also: Iterable[tuple[Place, str]] = ()) -> None:
        self.problems = list(dict.fromkeys(problems))
        self.lines = [(origin.blame(key), _joined(origin.blame(key), key, text)) for key, text in self.problems]
        self.lines = sorted(dict.fromkeys([*self.lines, *also]), key=lambda line: line[0].line)
        texts = [text for _, text in self.lines]
        rest = [f"... and {len(texts) - MOST_SHOWN:,} more."] if len(texts) > MOST_SHOWN else []
        super().__init__("\n".join(texts[:MOST_SHOWN] + rest))

    def __reduce__(self) -> tuple[type[InputError], tuple[str]]:
        return InputError, (str(self),)


def is_within(key: str, above: str) -> bool:
    return f"{key}.".startswith(f"{above}.")


def _joined(place: Place, key: str, text: str = "") -> str:
    return ": ".join(part for part in (str(place), printable(key), text) if part)


def _key_and_above(key: str) -> Iterator[str]:
    while key:
        yield key
        key = key.rpartition(".")[0]
    yield ""
