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

    def aligned_sections(self, digit_space: str) -> dict[str, list[list[Cell]]]:
        """The sections, with each column's intervals padded to one length so that its means line up."""

        def interval(cell: Cell) -> str:
            return "".join(cell.text.partition(" ± ")[1:])

        def padded(cell: Cell, length: int) -> Cell:
            padding = digit_space * (length - len(interval(cell)))
            return cell._replace(
                text=cell.text.replace(" ± ", f" ± {padding}") if interval(cell) else cell.text + padding
            )

        def aligned(rows: list[list[Cell]]) -> list[list[Cell]]:
            lengths = [max(len(interval(cell)) for cell in column) for column in zip(*rows, strict=True)]
            lengths[: self.label_columns] = [0] * self.label_columns
            return [list(map(padded, row, lengths)) for row in rows]

        return {heading: aligned(rows) for heading, rows in self.sections.items()}
