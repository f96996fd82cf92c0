"""Tables for the terminal. Everything reaches Rich as `Text`, which it never reads as markup."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich.cells import cell_len, chop_cells
from rich.console import Console
from rich.text import Text

from edgesim.reporting.differences import difference_tables
from edgesim.reporting.rankings import grid_table, overall_table, point_table
from edgesim.reporting.study import Finished, Study
from edgesim.reporting.table import Cell, Table
from edgesim.reporting.verdicts import LOSES_MORE, caution_notes, evidence_notes, mark_notes, verdict

_MOST_ROWS = 40
_WIDEST_LABEL = 32
_WIDEST_HEADER = 12


def print_results(results: Finished, console: Console) -> None:
    """Goes from the detail to the verdict, so that what stays on the screen is who won."""
    study = Study(results)
    points = list(study.points.index)
    notes = []
    if len(points) == 1 or len(study.summary) + len(points) <= _MOST_ROWS:
        tables = [point_table(study, points)]
    elif len(points) <= _MOST_ROWS:
        tables = [grid_table(study, metric, points) for metric in study.metrics]
    else:
        tables = []
        notes.append("There are too many points to list. The summary has every one.")
    compares = len(study.policies) > 1
    if len(points) > 1 and compares:
        tables.append(overall_table(study))

    console.print(Text(f"{study.name}: {study.size}", style="bold"))
    for table in tables:
        print_table(table, console)
    print_notes([*mark_notes(tables), *notes], "dim", console)
    print_notes([*caution_notes(study), *evidence_notes(study)], "yellow", console)
    print_notes([verdict(study, metric) for metric in study.metrics if compares], "bold", console)


def print_comparison(
    results: Finished, console: Console, baseline: str | None = None, metrics: Sequence[str] | None = None
) -> None:
    study = Study(results)
    tables = difference_tables(study, baseline, metrics)
    console.print(Text(f"{study.name}: {study.size}", style="bold"))
    for table in tables:
        print_table(table, console)
    print_notes(list(dict.fromkeys(note for table in tables for note in table.notes)), "none", console)


def print_notes(notes: list[str], style: str, console: Console) -> None:
    if notes:
        console.print()
    for note in notes:
        for position, line in enumerate(Text(note).wrap(console, max(console.width - 2, 10))):
            console.print(Text("  " * (position > 0) + line.plain.rstrip(), style=style))


def print_table(table: Table, console: Console) -> None:
    """Rich's own tables cut numbers short when space runs out. Here, columns that do not fit go on in another block."""
    table = replace(table, sections=table.aligned_sections(" "))
    columns = list(zip(*table.rows, strict=True))
    labels = range(table.label_columns)
    mark_widths = [max(len(cell.mark) for cell in column) for column in columns]
    widths = []
    for position, (header, column) in enumerate(zip(table.headers, columns, strict=True)):
        content = max(cell_len(cell.text) for cell in column) + mark_widths[position]
        longest_word = max((cell_len(word.strip()) for word in _words(header)), default=1)
        widths.append(max(min(content, _WIDEST_LABEL), min(longest_word, _WIDEST_HEADER)))
    gap = 2 if sum(widths) + 2 * (len(widths) - 1) <= console.width else 1

    def lines(row: list[Cell], block: list[int], is_header: bool = False) -> Iterator[Text]:
        wrapped = [_wrap(row[position].text, widths[position]) for position in block]
        height = max(map(len, wrapped))
        for depth in range(height):
            line = Text()
            for position, parts in zip(block, wrapped, strict=True):
                blank = [""] * (height - len(parts))
                cell, text = row[position], (blank + parts if is_header else parts + blank)[depth]
                if depth == 0 and not is_header:
                    text += cell.mark.ljust(mark_widths[position])
                padding = " " * (widths[position] - cell_len(text))
                style = "bold green" if cell.strong else "yellow" if cell.mark == LOSES_MORE else ""
                line.append(text + padding if position in labels else padding + text, style)
                line.append(" " * gap)
            line.rstrip()
            yield line

    output = [Text(), Text(table.title, style="bold")]
    for number, block in enumerate(_blocks(widths, table.label_columns, gap, console.width)):
        output += [Text()] * (number > 0)
        output += lines([Cell(header) for header in table.headers], block, is_header=True)
        output.append(Text("-" * (sum(widths[position] + gap for position in block) - gap), style="dim"))
        for heading, rows in table.sections.items():
            output += [Text(heading, style="cyan")] * bool(heading)
            output += (line for row in rows for line in lines(row, block))
    console.print(Text("\n").join(output))


def _blocks(widths: list[int], label_columns: int, gap: int, room: int) -> list[list[int]]:
    """Groups of columns that fit side by side, each beginning with the label columns."""
    labels = list(range(label_columns))
    blocks = [[*labels]]
    for position in range(label_columns, len(widths)):
        used = sum(widths[column] + gap for column in blocks[-1])
        if used + widths[position] > room and blocks[-1] != labels:
            blocks.append([*labels])
        blocks[-1].append(position)
    return blocks


def _words(text: str) -> list[str]:
    return re.split(r"(?<=[-_/. ])(?=\S)", text)


def _wrap(text: str, width: int) -> list[str]:
    if cell_len(text) <= width:
        return [text]
    lines = [""]
    for word in _words(text):
        if cell_len((lines[-1] + word).rstrip()) <= width:
            lines[-1] += word
        else:
            lines += chop_cells(word, width)
    return [line.strip() for line in lines if line.strip()] or [""]
