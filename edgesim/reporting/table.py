"""A table of plain text. The terminal, Markdown, LaTeX and HTML each escape and lay it out in their own way."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Cell(NamedTuple):
    text: str
    mark: str = ""
    """One character after the text, explained in a note."""
    strong: bool = False


@dataclass
class Table:
    title: str
    headers: list[str]
    label_columns: int
    """The leading columns that name a row. They align left, and the others right."""
    sections: dict[str, list[list[Cell]]]
    """Rows under their subheading, which may be empty."""
    notes: list[str] = field(default_factory=list)

    @property
    def rows(self) -> list[list[Cell]]:
        return [row for rows in self.sections.values() for row in rows]
