"""Numbers from text, with either decimal mark."""

import re
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from edgesim.workload.formats.sheet import Cells, Sheet, as_mask, is_empty, matches
from edgesim.workload.table import Column

_OTHER_MARK = {".": ",", ",": "."}
_SPACERS = "_ '\N{RIGHT SINGLE QUOTATION MARK}\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
_EITHER_WAY = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"


def _pattern(mark: str) -> str:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{_OTHER_MARK[mark]}{_SPACERS}]\d{{3}})+)"
    return rf"^[-+]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?$"


def is_number(text: str) -> bool:
    return any(re.match(_pattern(mark), text) for mark in _OTHER_MARK)


def numbers(sheet: Sheet, key: str, mark: str | None = None) -> Column:
    """NaN for an empty cell. Without a decimal `mark`, numbers must be written as programs write them."""
    cells = sheet.cells[key]
    values = _cast(cells) if mark != "," else None
    if values is None:
        pattern = _pattern(mark) if mark else r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
        example = f"1{mark or '.'}5"
        wrong = ~matches(cells, pattern) & ~is_empty(cells)
        sheet.refuse_any(
            key, wrong, f"found {{found}}, expected a number such as {example}. Correct or remove the row."
        )
        spacers = f"[{_OTHER_MARK[mark or '.']}{_SPACERS}]"
        if matches(cells, spacers).any():
            cells = pc.replace_substring_regex(cells, spacers, "")
        values = _cast(pc.replace_substring(cells, ",", "."))
    assert values is not None
    sheet.refuse_any(key, ~np.isfinite(values) & ~is_empty(cells), "found {found}, expected a finite number.")
    return values


def required_numbers(sheet: Sheet, key: str, mark: str | None = None) -> Column:
    sheet.refuse_any(key, is_empty(sheet.cells[key]), "is empty, expected a number. Fill it in, or remove the row.")
    return numbers(sheet, key, mark)


def _cast(cells: Cells) -> Column | None:
    try:
        return np.asarray(pc.cast(cells, pa.float64()))
    except pa.ArrowInvalid:
        return None


def decimal_marks(sheet: Sheet, keys: Iterable[str], separator: str) -> dict[str, str]:
    """Each column's decimal mark: the one that its own cells show, or else the one that the other columns show."""
    shown = {key: _shown_mark(sheet.cells[key]) for key in keys}
    in_file = set(filter(None, shown.values()))
    if len(in_file) == 1:
        return dict.fromkeys(shown, in_file.pop())
    for key in (key for key, mark in shown.items() if mark is None):
        doubtful = matches(sheet.cells[key], _EITHER_WAY)
        if separator != ";" and not in_file:  # Where commas mark decimals, spreadsheets separate with semicolons.
            doubtful &= matches(sheet.cells[key], ",")
        hint = 'Say which mark is for decimals, with decimal: "." or decimal: "," under workload.trace.'
        sheet.refuse_any(key, doubtful, f"{{found}} could be thousands or decimals. {hint}")
    return {key: mark or "." for key, mark in shown.items()}


def _shown_mark(cells: Cells) -> str | None:
    """The mark of the first cell that reads as a number in one way only."""
    for chunk in cells.chunks:
        marked = chunk.filter(pc.or_(pc.match_substring(chunk, "."), pc.match_substring(chunk, ",")))
        by_point, by_comma = (as_mask(pc.match_substring_regex(marked, _pattern(mark))) for mark in ".,")
        if (telling := by_point != by_comma).any():
            return "." if by_point[telling.argmax()] else ","
    return None
