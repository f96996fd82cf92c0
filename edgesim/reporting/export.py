"""The comparison as Markdown or LaTeX, to paste into a README or a paper."""

import re
from collections.abc import Callable, Sequence

from edgesim.reporting.differences import difference_tables
from edgesim.reporting.study import Finished, Study
from edgesim.reporting.table import Cell, Table

_MOST_ROWS_ON_A_PAGE = 36
_MARKDOWN_SPECIALS = re.compile(r"[\\`*\[\]<>|~&$#@:]|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.")
_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # after \\ or a rule, these would be its arguments
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "±": r"$\pm$",
        "×": r"$\times$",
    }
)


def markdown(results: Finished, baseline: str | None = None, metrics: Sequence[str] | None = None) -> str:
    """A pipe table per metric."""
    return "\n".join(map(_markdown_table, difference_tables(Study(results), baseline, metrics)))


def latex(results: Finished, baseline: str | None = None, metrics: Sequence[str] | None = None) -> str:
    """A `table` per metric, or several where one would not fit on a page. Needs the booktabs package."""
    tables = difference_tables(Study(results), baseline, metrics)
    return "\n".join(["% Needs \\usepackage{booktabs}", *(page for table in tables for page in _latex_tables(table))])


def _markdown_text(text: str) -> str:
    return _MARKDOWN_SPECIALS.sub(r"\\\g<0>", text)


def _latex_text(text: str) -> str:
    return re.sub(r"-(?=-)", "-{}", text.translate(_LATEX_ESCAPES))


def _written(cell: Cell, escape: Callable[[str], str], strong: str) -> str:
    text = escape(cell.text + cell.mark)
    return strong % text if cell.strong else text


def _markdown_table(table: Table) -> str:
    has_sections = any(table.sections)
    labels = table.label_columns + has_sections
    rows = [["point"] * has_sections + [_markdown_text(header) for header in table.headers]]
    rows.append([":--"] * labels + ["--:"] * (len(rows[0]) - labels))
    for heading, section in table.sections.items():
        for position, row in enumerate(section):
            place = [_markdown_text("" if position else heading)] * has_sections
            rows.append(place + [_written(cell, _markdown_text, "**%s**") for cell in row])
    body = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return "\n\n".join([f"### {_markdown_text(table.title)}", body, *map(_markdown_text, table.notes)]) + "\n"


def _latex_tables(table: Table) -> list[str]:
    columns = len(table.headers)
    pages: list[list[str]] = [[]]
    for heading, section in table.sections.items():
        lines = [r"\midrule"] + [rf"\multicolumn{{{columns}}}{{l}}{{\emph{{{_latex_text(heading)}}}}} \\"] * bool(
            heading
        )
        for row in section:
            cells = [_written(cell, _latex_text, r"\textbf{%s}") for cell in row]
            numbers = [re.sub(r"^-(?=\d)", "$-$", cell) for cell in cells[table.label_columns :]]
            lines.append(" & ".join(cells[: table.label_columns] + numbers) + r" \\")
        if pages[-1] and len(pages[-1]) + len(lines) > _MOST_ROWS_ON_A_PAGE:
            pages.append([])
        pages[-1] += lines
    notes = rf"\par\smallskip\footnotesize\raggedright {_latex_text(' '.join(table.notes))}"
    captions = [f"{table.title}."] + [f"{table.title}, continued."] * (len(pages) - 1)
    return [
        "\n".join(
            [
                r"\begin{table}[htp]",
                r"\centering\small",
                rf"\caption{{{_latex_text(caption)}}}\smallskip",
                rf"\begin{{tabular}}{{{'l' * table.label_columns}{'r' * (columns - table.label_columns)}}}",
                r"\toprule",
                " & ".join(map(_latex_text, table.headers)) + r" \\",
                *lines,
                r"\bottomrule",
                r"\end{tabular}",
                *[notes] * (lines is pages[-1]),
                "\\end{table}\n",
            ]
        )
        for caption, lines in zip(captions, pages, strict=True)
    ]
