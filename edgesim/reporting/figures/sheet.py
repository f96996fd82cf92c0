"""A figure as wide as a journal's page, laid out in inches. Matplotlib's own layout would double the drawing time."""

import io
import math
import textwrap
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib
import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from edgesim.reporting.wording import shortened

WIDTH = 7.1
FONT_SIZE = 9
SMALL_FONT_SIZE = 7.5
LINE = 0.15
"""The height of a line of text, in inches."""
INK = "#222222"

_FONTS = ("STIXGeneral", "DejaVu Sans")  # the first is a Times, and three times as quick to embed in a PDF
_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": "#555555",
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlepad": 4,
    "axes.titlesize": FONT_SIZE,
    "axes.titley": 1.0,
    "font.size": FONT_SIZE,
    "grid.color": "#e4e4e4",
    "grid.linewidth": 0.5,
    "legend.columnspacing": 1.1,
    "legend.frameon": False,
    "legend.handletextpad": 0.5,
    "lines.linewidth": 1.1,
    "lines.markersize": 4,
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "savefig.dpi": 200,
    "text.parse_math": False,  # a name with two dollar signs is still a name
    **{f"{axis}tick.{key}": value for axis in "xy" for key, value in {"major.size": 2.5, "major.width": 0.6}.items()},
}


@contextmanager
def house_style() -> Iterator[None]:
    """Of the user's Matplotlib settings only `font.family` applies, for scripts that the bundled fonts lack."""
    chosen = [name for name in matplotlib.rcParams["font.family"] if name not in (*_FONTS, "sans-serif")]
    fonts: dict[Any, Any] = {"font.family": [*_FONTS, *chosen]}
    with matplotlib.style.context(["default", fonts, _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


class Sheet(Figure):
    """A Matplotlib figure that keeps the house style when saved, and shows itself in a notebook."""

    def savefig(self, *args: Any, **options: Any) -> None:
        with house_style():
            super().savefig(*args, **options)

    def encoded(self, file_format: str) -> bytes:
        undated = {"metadata": {"CreationDate": None}} if file_format == "pdf" else {}
        file = io.BytesIO()
        self.savefig(file, format=file_format, **undated)
        return file.getvalue()

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.encoded("png"), {"width": round(110 * self.get_figwidth())}


class Chart(NamedTuple):
    sheet: Sheet
    caption: str


def panels(
    titles: Sequence[str],
    *,
    columns: int = 3,
    legend: Sequence[tuple[str, Artist]] = (),
    height: float = 1.65,
    left: float = 0.66,
    between: float = 0.68,
    right: float = 0.2,
    below: float = 0.45,
    last_below: float | None = None,
) -> tuple[Sheet, list[Axes]]:
    """A panel for each title, in rows under the legend. The margins are the room that the caller's labels need."""
    columns = min(2 if len(titles) == 4 and columns == 3 else columns, len(titles))
    rows = math.ceil(len(titles) / columns)
    width = (WIDTH - left - right - (columns - 1) * between) / columns
    titles = [wrapped(title, width + min(between, 2 * right), most_lines=4) for title in titles]
    above = 0.12 + LINE * max(len(title.splitlines()) for title in titles)
    names = [shortened(name, 48) for name, _ in legend]
    legend_rows = _legend_rows(names)
    top = 0.185 * legend_rows + 0.08 * bool(legend)
    total = top + rows * (above + height + below) + (0 if last_below is None else last_below - below)

    sheet = Sheet(figsize=(WIDTH, total))
    axes = []
    for position, title in enumerate(titles):
        row, column = divmod(position, columns)
        x, y = left + column * (width + between), total - top - (row + 1) * (above + height) - row * below
        axes.append(sheet.add_axes((x / WIDTH, y / total, width / WIDTH, height / total)))
        axes[-1].set_title(title)
    if legend:
        per_row = math.ceil(len(names) / legend_rows)
        order = sorted(range(len(names)), key=lambda position: position % per_row)  # Matplotlib fills columns first
        sheet.legend([legend[i][1] for i in order], [names[i] for i in order], loc="upper center", ncols=per_row)
    return sheet, axes


def _legend_rows(names: Sequence[str]) -> int:
    widths = [text_width([name]) + 0.46 for name in names]
    for rows in range(1, len(names)):
        per_row = math.ceil(len(names) / rows)
        if sum(max(widths[column::per_row]) for column in range(per_row)) <= WIDTH:
            return rows
    return len(names)


def text_width(lines: Iterable[str]) -> float:
    """That of the widest, in inches."""
    font = FontProperties(size=FONT_SIZE)
    widths = (text_to_path.get_text_width_height_descent(line, font, ismath=False)[0] for line in lines if line)
    return max(widths, default=0) / 72


def wrapped(text: str, inches: float, most_lines: int = 2) -> str:
    """Breaks after commas where it can, which keeps each `key = value` whole."""
    room = max(int(inches * 72 / (0.45 * FONT_SIZE)), 8)
    lines: list[str] = []
    for part in text.replace(", ", ",\n").splitlines():
        if lines and len(lines[-1]) + len(part) < room:
            lines[-1] += f" {part}"
        else:
            lines += textwrap.wrap(part, room)
    if len(lines) > most_lines:
        lines[most_lines - 1 :] = [shortened(" ".join(lines[most_lines - 1 :]), room)]
    return "\n".join(lines)


def panel_width(axes: Axes) -> float:
    return float(axes.get_position().width * WIDTH)
