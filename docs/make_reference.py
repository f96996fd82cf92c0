"""Writes reference.md from the code. Run `python docs/make_reference.py` after changing a key, column or command."""

import json
import re
from enum import StrEnum
from pathlib import Path
from typing import Any

import typer

import edgesim
from edgesim.cli.commands import app
from edgesim.metrics.catalog import METRICS, NODE_COLUMNS, TASK_COLUMNS
from edgesim.scenario import limits
from edgesim.scenario.amounts import Distribution, Lognormal
from edgesim.scenario.keys import known_keys
from edgesim.scenario.policy_names import installed_policies
from edgesim.scenario.section import Section, plain

PAGE = Path(__file__).with_name("reference.md")
SCHEMA = edgesim.json_schema()
LIMITS = {
    "A scenario file, in bytes": limits.SCENARIO_BYTES,
    "Levels of nesting in it": limits.NESTING,
    "Values in it, with aliases expanded": limits.VALUES,
    "Characters in a name": limits.NAME_LENGTH,
    "Clusters": limits.CLUSTERS,
    "Nodes": limits.NODES,
    "Tasks in a run, and rows in a trace": limits.TASKS,
    "A trace, unpacked, in bytes": limits.TRACE_BYTES,
    "Sweep points": limits.SWEEP_POINTS,
    "Runs": limits.RUNS,
    "Node failures expected in a run": limits.FAILURES,
    "The last arrival, in ms": limits.LATEST_ARRIVAL_MS,
    "Any number in a scenario": limits.LARGEST_NUMBER,
}
INTRODUCTION = """\
# Reference

[Commands](#commands) · [Scenario keys](#scenario-keys) · [Policies](#policies) · [Result columns](#result-columns) ·
[Limits](#limits)

`python docs/make_reference.py` writes this page from the code."""
COLUMNS = """\
## Result columns

Rows begin with a column for each sweep entry, named by its key, then `policy`, then `replication` (from 0) where it
applies. A figure with nothing to measure is empty. [Results](results.md) describes the other files of a run."""
DERIVED_FILES = """\
### summary.csv

A row for each sweep point and policy: `replications`, then each metric of `runs.csv` as its mean, and as
`<metric>_ci95`, the half-width of its 95% interval.

### comparison.csv

A row for each sweep point, policy other than the `baseline`, and `metric`. [Comparing](comparing.md) explains
`difference`, `difference_ci95`, `improvement_pct`, `p_value`, `p_value_uncorrected`, `pairs`, `mean` and
`baseline_mean`.

### training.csv

A row for each episode and each round. See [training](training.md)."""


def table(headers: list[str], rows: list[list[str]]) -> str:
    lines = [headers, ["---"] * len(headers), *rows]
    return "\n".join(
        "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in line) + " |" for line in lines
    )


def commands() -> list[str]:
    parts = ["## Commands", "Exit codes: 0 done, 1 a run failed, 2 bad input. `edgesim --version` shows the version."]
    for name, command in typer.main.get_command(app).commands.items():
        rows, usage = [], f"edgesim {name}"
        for parameter in command.params:
            is_option = parameter.opts[0].startswith("-")
            typed = f"{parameter.opts[0] if is_option else ''} {parameter.metavar or ''}".strip()
            usage += f" {typed}" if parameter.required else ""
            text = re.sub(r"\[default: (.*)\]", r"Default: \1.", parameter.help or "").replace("<", "&lt;")
            if isinstance(parameter.default, StrEnum):
                text += f" One of {', '.join(type(parameter.default))}."
            if not parameter.required and parameter.default is not None:
                text += f" Default: {parameter.default}."
            rows.append([f"`{typed}`", text])
        parts += [f"### {usage}", command.help, *([table(["argument", "meaning"], rows)] if rows else [])]
    return parts


def kind(schema: dict[str, Any]) -> str:
    """What a key takes, in words."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return "distribution" if name == Distribution.__name__ else kind(SCHEMA["$defs"][name])
    if options := schema.get("anyOf") or schema.get("oneOf"):
        kinds = dict.fromkeys(kind(option) for option in options if option.get("type") != "null")
        return "[amount](#amounts)" if "distribution" in kinds else " or ".join(kinds)
    if values := schema.get("enum") or ([schema["const"]] if "const" in schema else None):
        return ", ".join(f"`{value}`" for value in values)
    words = {"integer": "whole number", "number": "number", "boolean": "true or false", "object": "mapping"}
    text = words.get(str(schema.get("type")), "list" if "array" in schema.get("type", ()) else "text")
    for bound, sign in {"exclusiveMinimum": ">", "minimum": "≥", "exclusiveMaximum": "<", "maximum": "≤"}.items():
        text += (
            f" {sign} {schema[bound]:,.0f}" if schema.get(bound, limits.LARGEST_NUMBER) < limits.LARGEST_NUMBER else ""
        )
    return "path" if schema.get("format") == "path" else text


def key_rows() -> dict[str, list[list[str]]]:
    """By section. The keys of an amount are listed once, not under every key that takes one."""
    by_help = {
        key["description"]: key
        for section in [SCHEMA, *SCHEMA["$defs"].values()]
        for form in section.get("anyOf", [section])
        for key in form.get("properties", {}).values()
    }
    of_amounts = [*Distribution.model_fields.values(), *Lognormal.model_fields.values()]
    sections: dict[str, dict[str, list[str]]] = {}
    for pattern, field in known_keys().items():
        section = pattern[0] if len(pattern) > 1 else "Top level"
        if any(field is one for one in of_amounts):
            section, pattern = "Amounts", pattern[-2:] if pattern[-2] == "lognormal" else pattern[-1:]
        if field.is_required():
            default = "" if pattern == ("policies", "N", "name") else "required"
        else:
            default = (
                ""
                if field.default is None or isinstance(field.default, Section)
                else f"`{json.dumps(plain(field.default)).strip(chr(34))}`"
            )
        key = ".".join(pattern)
        sections.setdefault(section, {})[key] = [
            f"`{key}`",
            kind(by_help[field.description]),
            default,
            field.description,
        ]
    return {name: list(sections[name].values()) for name in sorted(sections, key=lambda name: name == "Amounts")}


def reference() -> str:
    parts = [INTRODUCTION, *commands(), "## Scenario keys"]
    parts.append("`NAME` is a name of your own, and `N` a position in a list. See also [scenarios](scenarios.md).")
    for section, rows in key_rows().items():
        parts += [f"### {section}", table(["key", "takes", "default", "meaning"], rows)]
    ours = {name: text for name, text in edgesim.list_policies().items() if is_built_in(name)}
    parts += ["## Policies", table(["name", "does"], [[f"`{name}`", ours[name]] for name in sorted(ours)]), COLUMNS]
    metrics = [[f"`{metric.name}`", metric.meaning, metric.better or ""] for metric in METRICS.values()]
    metrics.append(["`independent`", "Whether another replication could give another result", ""])
    parts += ["### runs.csv", table(["column", "meaning", "better"], metrics)]
    for name, columns in (("tasks.csv", TASK_COLUMNS), ("nodes.csv", NODE_COLUMNS)):
        parts += [f"### {name}", table(["column", "meaning"], [[f"`{key}`", text] for key, text in columns.items()])]
    most = [[what, f"{number:,}" if isinstance(number, int) else f"{number:g}"] for what, number in LIMITS.items()]
    parts += [DERIVED_FILES, "## Limits", "More is refused before anything runs.", table(["what", "at most"], most)]
    return "\n\n".join(parts) + "\n"


def is_built_in(name: str) -> bool:
    return installed_policies()[name].module.startswith("edgesim.")


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
