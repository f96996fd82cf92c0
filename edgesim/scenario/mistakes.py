"""Pydantic's findings, reworded as what was found and what would be right."""

import re
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from edgesim.scenario.keys import dotted, keys_in, known_keys
from edgesim.scenario.names import closest, shown, suggest
from edgesim.scenario.places import MOST_SHOWN, Problem

_NOT_KEYS = ("<number>", "<distribution>", "<phases>", "<files>", "<drawn>", "[key]")
_EXPECTED = {
    "bool": "true or false",
    "dict": "a mapping of keys to values",
    "finite": "a finite number",
    "float": "a number",
    "int": "a whole number",
    "list": "a list, as in [a, b]",
    "model": "a mapping of keys to values",
    "path": "a path",
    "string": "text",
    "tuple": "a list of two, as in [low, high]",
}
_BOUNDS = {"gt": "more than {}", "ge": "{} or more", "le": "at most {}", "lt": "less than {}"}


def explain(error: ValidationError, data: dict[str, Any]) -> list[Problem]:
    findings = [
        (tuple(part for part in finding["loc"] if part not in _NOT_KEYS), finding)
        for finding in error.errors()[: 20 * MOST_SHOWN]
    ]
    misspelt = {
        (*path[:-1], closest(str(path[-1]), keys_in(path[:-1])))
        for path, finding in findings
        if finding["type"] == "extra_forbidden"
    }
    return [
        Problem(dotted(path, data), _text(path, finding))
        for path, finding in findings
        if not (finding["type"] == "missing" and path in misspelt)
    ]


def missing_key(path: tuple[object, ...]) -> str:
    return f"missing key. Add it: {keys_in(path[:-1])[str(path[-1])].description}"


def _text(path: tuple[str | int, ...], finding: ErrorDetails) -> str:
    kind, found, context = finding["type"], finding["input"], finding.get("ctx", {})
    if kind == "extra_forbidden":
        return f"unknown key. {_hint_for_key(path, found)}"
    if kind == "value_error":
        return str(context["error"])
    if context.get("field_type") == "Tuple" or (kind == "missing" and isinstance(path[-1], int)):
        return f"found {shown(found)}, expected {_EXPECTED['tuple']}."
    if kind == "missing":
        return missing_key(path)
    if kind == "too_short" and not found:
        return "is empty. Give at least one entry."
    if kind == "literal_error":
        choices = re.findall(r"'([^']*)'", context["expected"])
        hint = suggest(str(found), choices) if choices else f"This edgesim reads only {context['expected']}."
        return f"{'unknown key' if finding['loc'][-1] == '[key]' else f'found {shown(found)}'}. {hint}"
    for bound, wording in _BOUNDS.items():
        if bound in context and found == found:
            limit = f"{context[bound]:,.0f}" if 1 <= context[bound] < 1e12 else f"{context[bound]:g}"
            return f"found {shown(found)}, expected {wording.format(limit)}.{_hint_for_value(path, finding)}"
    if expected := _EXPECTED.get("finite" if found != found else kind.partition("_")[0]):
        return f"found {shown(found)}, expected {expected}.{_hint_for_value(path, finding)}"
    return f"found {shown(found)}. {finding['msg']}."


def _hint_for_key(path: tuple[str | int, ...], value: object) -> str:
    key, beside = str(path[-1]), keys_in(path[:-1])
    if ":" in key:
        return "Put a space after the colon."
    if key.isdigit() and value is None:
        return "Between braces a comma ends the value: write 1.5 or 1500, not 1,5 or 1,500."
    if "." in key and key.partition(".")[0] in beside:
        return "Dotted keys are for sweep and --set. Here, nest the keys."
    homes = [".".join(pattern) for pattern in known_keys() if pattern[-1] == key]
    if homes and len(homes) <= 3:
        return f"It belongs under another key. Did you mean {' or '.join(homes)}?"
    if path[0] == "policies" and len(path) == 3 and not closest(key, beside):
        return "Write a policy as {use: NAME, params: {KEY: VALUE}}."
    return suggest(key, beside)


def _hint_for_value(path: tuple[str | int, ...], finding: ErrorDetails) -> str:
    found, field = finding["input"], keys_in(path[:-1]).get(str(path[-1]))
    if field and "null for" in (field.description or "") and not isinstance(found, list | dict):
        return " For no limit, write null."
    if "<phases>" in finding["loc"] and finding["type"] == "model_type":
        return " A phase is {for_ms: ..., rate_per_s: ...}. To try several rates, list them under sweep."
    if not finding["type"].startswith(("float", "int")):
        return ""
    if isinstance(found, list):
        ranges = " A range is {uniform: [low, high]}." if "<number>" in finding["loc"] and len(found) == 2 else ""
        return f"{ranges} To try several values, list them under sweep."
    if isinstance(found, str) and re.search(r"\d", found):
        return " Write digits only, with a point for decimals. The unit is in the key's name."
    return ""
