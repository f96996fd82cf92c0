"""Colours that colour-blind readers can tell apart. Markers and dashes repeat them, for print in grey."""

from collections.abc import Sequence
from typing import Any

from matplotlib import color_sequences
from matplotlib.artist import Artist
from matplotlib.colors import to_hex
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from edgesim.reporting.wording import label

Style = dict[str, Any]
"""Keywords of `Axes.plot`."""

# Petroff, "Accessible Color Sequences for Data Visualization" (2021), with the faintest last.
COLOURS = [to_hex(color_sequences["petroff10"][position]) for position in (0, 1, 2, 4, 7, 5, 6, 8, 3, 9)]
_MARKERS = "osD^vPX<>hp"
_DASHES = ("-", (0, (4, 1.5)), (0, (1.2, 1.2)), (0, (5, 1.2, 1.2, 1.2)))

# The four queues are one ramp, darker towards the source, so that their order survives any colour blindness.
QUEUE_COLOURS = ("#662506", "#cc4c02", "#fe9929", "#fee391")


def line_style(position: int) -> Style:
    return {
        "color": COLOURS[position % len(COLOURS)],
        "marker": _MARKERS[position % len(_MARKERS)],
        "linestyle": _DASHES[position % len(_DASHES)],
        "markeredgewidth": 0,
        "markersize": 4.6 if _MARKERS[position % len(_MARKERS)] not in "osD" else 3.8,
    }


def restyled(style: Style, **changes: Any) -> Style:
    return style | changes


def line_legend(styles: dict[str, Style], **changes: Any) -> list[tuple[str, Artist]]:
    return [(label(name), Line2D([], [], **style | changes)) for name, style in styles.items()]


def fill_legend(names: Sequence[str], colours: Sequence[str]) -> list[tuple[str, Artist]]:
    return [(name, Patch(facecolor=colour)) for name, colour in zip(names, colours, strict=False)]
