"""What a reader returns, and the steps that all recorded traces share."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow.compute as pc

from edgesim.scenario import limits
from edgesim.scenario.names import FORMULA_STARTS, READ_AS_MISSING, UNPRINTABLE, name_problem
from edgesim.workload.formats.sheet import Cells, Mask, Sheet, as_mask, is_empty, matches
from edgesim.workload.table import Column


@dataclass(frozen=True)
class UsableRows:
    """A trace's tasks in file order, before any option of the scenario is applied."""

    columns: dict[str, Column]
    """`arrival_ms`, `mcycles`, and the other numbers that the trace has."""
    task: Cells = None
    """None if tasks are only numbered."""
    type: Cells = None
    skipped: dict[str, int] = field(default_factory=dict)
    normalised: tuple[str, ...] = ()
    """The needs that are a share of the largest node's."""
    ignored_columns: tuple[str, ...] = ()


def recorded_rows(
    skips: Mapping[str, Mask],
    ticks_per_s: int,
    arrival: Column,
    duration: Column,
    task: Cells = None,
    normalised: tuple[str, ...] = (),
    **needs: Column,
) -> UsableRows:
    """Drop each row under the first reason in `skips` that applies, and start the clock at the earliest that is left.

    `mcycles` is the duration in ms: the work at a `reference_ghz` of 1.
    """
    usable, skipped = np.ones(len(arrival), dtype=bool), {}
    for reason, applies in skips.items():
        if count := int(np.count_nonzero(applies & usable)):
            skipped[reason] = count
        usable &= ~applies
    arrival = arrival[usable]
    times = {"arrival_ms": arrival - arrival.min(initial=np.inf), "mcycles": duration[usable]}
    columns = {key: ticks * 1000 / ticks_per_s for key, ticks in times.items()}
    columns |= {key: need[usable] for key, need in needs.items()}
    return UsableRows(columns, None if task is None else task.filter(usable), None, skipped, normalised)


def not_negative(sheet: Sheet, key: str, values: Column) -> Column:
    sheet.refuse_any(key, values < 0, "found {found}, expected 0 or more. Correct or remove the row.")
    return values


def names(sheet: Sheet, key: str, may_be_empty: bool = False) -> Cells:
    """A column of names that can go into a result file: whole numbers if they all are, else text."""
    cells = sheet.cells[key]
    if not cells.null_count and (whole := _whole_numbers(cells)) is not None:
        return whole
    unsafe = matches(cells, f"^[{FORMULA_STARTS}]|{UNPRINTABLE}")
    unsafe |= as_mask(pc.greater(pc.utf8_length(cells), limits.NAME_LENGTH))
    unsafe |= as_mask(pc.is_in(cells, pc.cast(sorted(READ_AS_MISSING), "string")))
    if not may_be_empty:
        unsafe |= is_empty(cells)
    if unsafe.any():
        problem = name_problem(sheet.cell(key, int(unsafe.argmax())) or "")
        sheet.refuse(key, unsafe, str(problem))
    return cells


def _whole_numbers(cells: Cells) -> Any:
    """None unless each would be written back as it stands, which `007` would not. `7.0` is a spreadsheet's 7."""
    if not len(cells) or not re.fullmatch(r"-?\d+(\.0)?", first := cells[0].as_py()):
        return None
    if first.endswith(".0"):
        cells = pc.replace_substring_regex(cells, r"\.0$", "")
    try:
        whole = cells.cast("int64")
    except ValueError:
        return None
    return whole if whole.cast("string").equals(cells) else None
