"""Axes that suit their values: plain numbers, logarithmic over a wide range, and names that do not collide."""

import re
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from edgesim.reporting.figures.sheet import panel_width, text_width
from edgesim.reporting.wording import label, shortened

WIDE_RANGE = 10
"""Values further apart than this factor would crowd the small ones together on a linear axis."""


class _EvenDecimals(FuncFormatter):
    """12.9, 13.0, 13.1 and not 12.9, 13, 13.1."""

    def format_ticks(self, values: list[float]) -> list[str]:
        texts = super().format_ticks(values)
        parts = [re.fullmatch(r"(−?[\d,]+)\.?(\d*)(\D*)", text) for text in texts]
        decimals = max((len(part[2]) for part in parts if part), default=0)
        padded = (f"{part[1]}.{part[2]:0<{decimals}}{part[3]}" for part in parts if part)
        return list(padded) if decimals and all(parts) else texts


def spans_wide_range(values: Any) -> bool:
    finite = _finite(values)
    return bool(len(finite) and finite.min() > 0 and finite.max() > WIDE_RANGE * finite.min())


def all_logarithmic(panels: Sequence[Any]) -> bool:
    """One answer for the panels of one quantity, which a reader will take to have one kind of scale."""
    return any(map(spans_wide_range, panels)) and all((_finite(values) > 0).all() for values in panels)


def number_axis(
    axes: Axes, which: Literal["x", "y"], title: str, values: Any = (), *, log: bool | None = None, suffix: str = ""
) -> None:
    """Call it after drawing. `values` choose the scale, and keep a trifling difference from filling the panel."""
    axis = axes.xaxis if which == "x" else axes.yaxis
    finite = _finite(values)
    if spans_wide_range(finite) if log is None else log:
        axes.set(**{f"{which}scale": "log"})
        axes.autoscale_view()
        if len(finite) and axis.get_view_interval()[0] < finite.min() / 4:  # an interval that nearly reaches zero
            axes.set(**{f"{which}lim": (finite.min() / 4, None)})
        first, last = np.log10(axis.get_view_interval())
        longest = text_width([tick_text(10**power) + suffix for power in np.arange(np.floor(first), last)])
        decades = last - first
        room = panel_width(axes) / (longest + 0.1) if which == "x" else 8
        steps = (1, 2, 5) if 3.3 * decades <= room or decades < 1 else (1, 3) if 2 * decades <= room else (1,)
        axis.set_major_locator(LogLocator(subs=steps, numticks=max(3, int(room) + 1) if len(steps) == 1 else 20))
        axis.set_minor_locator(NullLocator())
        axis.set_major_formatter(FuncFormatter(lambda value, _: tick_text(value) + suffix))
    else:
        if len(finite):
            low, high = axis.get_view_interval()
            slack = max(0.02 * abs(finite).max() - (high - low), 0) / 2
            low, high = low - slack, high + slack
            axes.set(**{f"{which}lim": (max(low, -0.03 * high) if finite.min() >= 0 else low, high)})
        longest = text_width(tick_text(float(f"{edge:.2g}")) + suffix for edge in axis.get_view_interval())
        bins = 6 if which == "y" else int(np.clip(panel_width(axes) / (longest + 0.12), 2, 8))
        axis.set_major_locator(MaxNLocator(bins, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(_EvenDecimals(lambda value, _: tick_text(value) + suffix))
    axis.set_label_text(title)


def tick_text(value: float) -> str:
    text = f"{value + 0.0:,.7g}" if 1e-4 <= abs(value) < 1e6 or value == 0 else f"{value:.3g}".replace("e+0", "e")
    return text.replace("-", "−")


def row_names(names: Sequence[str]) -> list[str]:
    return [shortened(label(name), 30) for name in names]


def named_rows(axes: Axes, names: Sequence[str], visible: bool = True) -> None:
    """The first name is at the top."""
    axes.set_yticks(range(len(names)) if visible else [], names if visible else [])
    axes.set_ylim(len(names) - 0.45, -0.55)
    axes.tick_params(axis="y", length=0)


def _finite(values: Any) -> Any:
    values = np.asarray(values, dtype=float).ravel()
    return values[np.isfinite(values)]
