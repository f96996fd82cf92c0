"""The header is the line, and the separator the one, that reveal the required columns."""

import csv
import itertools
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from edgesim.errors import InputError
from edgesim.scenario.names import closest, listed, printable, spelling
from edgesim.workload.formats.sheet import TraceFile

SEPARATORS = ",;\t|"
LINES_SEARCHED = 100
HEAD_BYTES = 1 << 18


class Header(NamedTuple):
    names: list[str]
    fields: dict[str, int]
    """The position of each wanted column that is there."""
    separator: str
    last_line: int


def find_header(file: TraceFile, wanted: Mapping[str, str], required: list[str], hint: str) -> Header:
    """`wanted` has the header to look for by our key. Case, spaces and punctuation do not count."""
    if not file.content[:HEAD_BYTES].strip():
        file.refuse(1, "the file is empty. Check that it was saved or fetched in full.")
    best = Header([], {}, ",", 1)
    for names, separator, last_line in _candidates(file):
        places = {key: _positions(name, names) for key, name in wanted.items()}
        header = Header(names, {key: found[0] for key, found in places.items() if found}, separator, last_line)
        if all(places[key] for key in required):
            if twice := next((found for found in places.values() if len(found) > 1), None):
                columns = f"columns {twice[0] + 1} and {twice[1] + 1}"
                file.refuse(last_line, f"{columns} are both named {names[twice[0]]!r}. Rename or remove one.")
            return header
        if (len(header.fields), min(len(names), 2)) > (len(best.fields), min(len(best.names), 2)):
            best = header
    raise _not_found(file, best, [wanted[key] for key in required if key not in best.fields], hint)


def _not_found(file: TraceFile, best: Header, missing: list[str], hint: str) -> InputError:
    unused = [name for position, name in enumerate(best.names[:200]) if position not in best.fields.values()]
    near = closest(missing[0], unused)
    found = (
        f"Is it {printable(near)}?" if near else f"Found: {listed([name[:40] for name in best.names]) or 'nothing'}."
    )
    return file.error(
        best.last_line, f"the header has no column {' or '.join(map(printable, missing))}. {found} {hint}"
    )


def _candidates(file: TraceFile) -> Iterator[tuple[list[str], str, int]]:
    lines = file.content[:HEAD_BYTES].decode(errors="ignore").split("\n")[: LINES_SEARCHED + 1]
    for first, separator in itertools.product(range(len(lines) - 1), SEPARATORS):
        reader = csv.reader((f"{line}\n" for line in lines[first:-1]), delimiter=separator, skipinitialspace=True)
        try:
            yield [name.strip() for name in next(reader)], separator, first + reader.line_num
        except csv.Error:
            continue  # A title can be anything.


def _positions(name: str, names: list[str]) -> list[int]:
    exact = [position for position, other in enumerate(names) if other == name.strip()]
    alike = [position for position, other in enumerate(names) if spelling(other) == spelling(name) != ""]
    return exact or alike
