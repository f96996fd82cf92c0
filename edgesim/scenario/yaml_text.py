"""YAML 1.2 as people type it, with the line of every key.

Values are built from the parser's events. That way a key stays the text that was typed, no tag can run code, and
limits apply before an alias is expanded.
"""

import re
from typing import Any, NamedTuple, NoReturn

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from edgesim.errors import InputError
from edgesim.scenario import limits
from edgesim.scenario.names import printable
from edgesim.scenario.places import Place

_CONSTANTS = {"": None, "~": None, "null": None, "true": True, "false": False}
_WHOLE = re.compile(r"[-+]?[0-9](_?[0-9]){0,60}")
_FRACTION = re.compile(r"[-+]?([0-9](_?[0-9])*(\.([0-9](_?[0-9])*)?)?|\.[0-9]+)(e[-+]?[0-9]+)?|[-+]?\.(inf|nan)", re.I)
_TEXT_VALUES = re.compile(r"name|policies\.[^.]+\.name|outages\.\d+\.target|workload\.trace\.(path|columns\.\w+)")
"""Where `1.10` or `007` is a name, not a number."""
_STANDARD_TAG = "tag:yaml.org,2002:"


class Document(NamedTuple):
    value: Any
    places: dict[str, Place]
    repeats: list[tuple[Place, str]]
    """A message for each key that is given twice."""


def parse_yaml(text: str, source: str, key: str = "") -> Document:
    """`key` is the dotted key that `text` is the value of, if it is not a whole file."""
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    if "\t" not in text:
        return _Builder(text, source).document(key)
    # YAML forbids tabs. They are harmless where the meaning does not depend on their width.
    readings, failures = [], []
    for width in (4, 2, 8):
        try:
            readings.append(_Builder(text.expandtabs(width), source).document(key))
        except InputError as error:
            failures.append(error)
    if not readings:
        raise failures[0]
    if any(repr(reading.value) != repr(readings[0].value) for reading in readings):
        place = Place(source, text.count("\n", 0, text.index("\t")) + 1)
        raise InputError(f"{place}: the meaning depends on how wide a tab is. Replace the tabs with spaces.")
    return readings[0]


def plain_scalar(text: str) -> Any:
    """What an unquoted word means."""
    if text.lower() in _CONSTANTS:
        return _CONSTANTS[text.lower()]
    if _WHOLE.fullmatch(text):
        return int(text)
    if _FRACTION.fullmatch(text):
        return float(text.replace(".", "") if text[-1].isalpha() else text)
    return text


class _Anchored(NamedTuple):
    value: Any
    size: int
    height: int


class _Builder:
    def __init__(self, text: str, source: str) -> None:
        self._text, self._source = text, source
        self._events = YAML(typ="safe", pure=True).parse(text)
        self._places: dict[str, Place] = {"": Place(source, 1)}
        self._repeats: list[tuple[Place, str]] = []
        self._anchors: dict[str, _Anchored] = {}
        self._size = self._deepest = 0

    def document(self, key: str) -> Document:
        value = None
        try:
            for event in self._events:
                if isinstance(event, events.DocumentStartEvent):
                    later = self._value(next(self._events), key, 0)
                    if value is not None and later is not None:
                        self._refuse(event, "a second document starts here. Keep one scenario in a file.")
                    value = value if later is None else later
        except (YAMLError, AssertionError, ValueError, OverflowError) as error:
            if isinstance(error, InputError):
                raise
            raise InputError(self._syntax_message(error)) from None
        return Document(value, self._places, self._repeats)

    def _value(self, event: Any, key: str, depth: int) -> Any:
        if isinstance(event, events.AliasEvent):
            if (anchored := self._anchors.get(event.anchor)) is None:
                name = printable(event.anchor)
                self._refuse(event, f"*{name} refers to no finished &{name} above it. Define that, or quote the text.")
            self._count(event, anchored.size, depth + anchored.height)
            return anchored.value
        if event.tag is not None and not re.fullmatch(f"{_STANDARD_TAG}(str|int|float|bool|null|map|seq)", event.tag):
            self._refuse(event, f"the tag {printable(event.tag)} is not supported. Write a plain value.")
        size_before, deepest_before, self._deepest = self._size, self._deepest, depth
        self._count(event, 1, depth)
        if isinstance(event, events.MappingStartEvent):
            value: Any = self._mapping(key, depth + 1)
        elif isinstance(event, events.SequenceStartEvent):
            value = self._list(key, depth + 1)
        else:
            value = self._scalar(event, key)
        if event.anchor:
            self._anchors[event.anchor] = _Anchored(value, self._size - size_before, self._deepest - depth)
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _mapping(self, above: str, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        while not isinstance(event := next(self._events), events.MappingEndEvent):
            if not isinstance(event, events.ScalarEvent):
                self._refuse(event, "a key must be a plain name. Look for doubled braces or a missing colon.")
            self._check_commas(event)
            if event.value == "<<" and not event.style:
                sources = self._value(next(self._events), above, depth - 1)
                for source in sources if isinstance(sources, list) else [sources]:
                    if not isinstance(source, dict):
                        self._refuse(event, "<< merges mappings. Give it an alias of one, as in <<: *base.")
                    merged |= {name: value for name, value in source.items() if name not in merged}
                continue
            key, place = f"{above}.{event.value}".removeprefix("."), self._place(event)
            if event.value in own:
                first = self._places[key].line
                self._repeats.append(
                    (place, f"{place}: {printable(key)}: repeated key, first on line {first}. Keep one.")
                )
            self._places[key] = place
            own[event.value] = self._value(next(self._events), key, depth)
        return merged | own

    def _list(self, above: str, depth: int) -> list[Any]:
        items: list[Any] = []
        while not isinstance(event := next(self._events), events.SequenceEndEvent):
            if len(items) == limits.SWEEP_POINTS and above.startswith("sweep."):
                self._refuse(event, f"{printable(above)}: over the limit of {len(items):,} sweep points. Split it up.")
            key = f"{above}.{len(items)}"
            self._places[key] = self._place(event)
            self._check_commas(event)
            items.append(self._value(event, key, depth))
        return items

    def _scalar(self, event: Any, key: str) -> Any:
        if "\ufffd" in event.value:
            self._refuse(event, "this is not UTF-8 text. Save the file as UTF-8.")
        if event.style or event.tag == f"{_STANDARD_TAG}str" or (event.value and _TEXT_VALUES.fullmatch(key)):
            return event.value
        return plain_scalar(event.value)

    def _check_commas(self, event: Any) -> None:
        """Between brackets, `5,000` is a 5 and a 0."""
        start = event.start_mark.index
        if re.fullmatch(r"[0-9],0[0-9][0-9]", self._text[max(start - 2, 0) : start + 3]):
            self._refuse(event, "a comma inside a number splits it in two. Write 5000 or 5_000, not 5,000.")

    def _count(self, event: Any, size: int, depth: int) -> None:
        self._size += size
        self._deepest = max(self._deepest, depth)
        if depth > limits.NESTING:
            self._refuse(event, f"nested over the limit of {limits.NESTING} levels. Look for an unclosed bracket.")
        if self._size > limits.VALUES:
            self._refuse(event, f"with its aliases expanded, this is over the limit of {limits.VALUES:,} values.")

    def _place(self, event: Any) -> Place:
        return Place(self._source, event.start_mark.line + 1)

    def _refuse(self, event: Any, text: str) -> NoReturn:
        raise InputError(f"{self._place(event)}: {text}")

    def _syntax_message(self, error: Exception) -> str:
        mark, start = getattr(error, "problem_mark", None), getattr(error, "context_mark", None)
        line = mark.line + 1 if mark else self._text.count("\n", 0, getattr(error, "position", 0)) + 1
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        within = f", {getattr(error, 'context', None) or 'in what starts'} on line {start.line + 1}" if start else ""
        fix = "Check the indentation, the space after each colon, and that brackets and quotes are closed."
        return f"{Place(self._source, line)}: not valid YAML: {printable(cause)}{within}. {fix}"
