"""The names in a results folder."""

import re

FORMAT = 1
"""Raise it when a folder that this release writes would be misread by an earlier one."""

MANIFEST = "manifest.json"
SCENARIO = "scenario.yaml"
REPORT = "report.html"
FIGURES = "figures"
DETAILS_PREFIX = "details/"
PREVIOUS = "previous"
UNFINISHED = ".unfinished"
TABLES = ("tasks", "nodes", "runs", "summary", "comparison")
COLUMN_TYPES = ("int64", "double", "bool", "string")

_RESULT_FILE = re.compile(rf"({FIGURES}/|{DETAILS_PREFIX})?\w[\w.-]*", re.ASCII)


def csv_name(table: str) -> str:
    return f"{table}.csv"


def stays_inside(name: object) -> bool:
    """Whether a manifest, which may be anyone's, can be trusted with this name."""
    return isinstance(name, str) and _RESULT_FILE.fullmatch(name) is not None


def leading_columns(table: str) -> tuple[str, ...]:
    """What follows the sweep keys. Details are all of the first replication."""
    return ("policy",) if table.startswith(DETAILS_PREFIX) else ("policy", "replication")
