"""Learning curves, from the rows of training.csv."""

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from edgesim.reporting.figures.palette import COLOURS, Style, line_legend, line_style, restyled
from edgesim.reporting.figures.scales import number_axis
from edgesim.reporting.figures.sheet import INK, Chart, panels
from edgesim.reporting.wording import label

_BY_ROUND = {
    "validation_delay_ms": "mean delay (ms)",
    "validation_score": "score (least-queue: 1)",
    "validation_reward": "mean reward per pick",
}
_BY_EPISODE = {
    "mean_delay_ms": "mean delay (ms)",
    "reward": "reward",
    "loss": "loss",
    "mean_q": "mean Q-value",
    "epsilon": "exploration rate ε",
}
_MOST_DRAWN = 300
_KEPT: Style = {
    "marker": "o",
    "markersize": 8,
    "markerfacecolor": "none",
    "markeredgecolor": COLOURS[2],
    "linestyle": "none",
}


def validation_curves(history: pd.DataFrame, best_round: int | None = None) -> Chart | None:
    rounds = history[history["episode"].isna()]
    columns = _filled(rounds, _BY_ROUND)
    if not columns:
        return None
    kept = rounds[rounds["round"] == best_round]
    legend: list[tuple[str, Artist]] = [("the round whose weights were kept", Line2D([], [], **_KEPT))] * len(kept)
    sheet, grid = panels([""] * len(columns), legend=legend[:1])
    for axes, column in zip(grid, columns, strict=True):
        measured = rounds.dropna(subset=column)
        axes.plot(measured["round"], measured[column], ".-" if len(measured) <= 30 else "-", color=COLOURS[0], ms=6)
        axes.plot(kept["round"], kept[column], **_KEPT)
        if column == "validation_score":
            axes.axhline(1, color=INK, linewidth=0.6, linestyle=(0, (3, 2)))
        _label(axes, "round", _BY_ROUND[column], measured[column])
    return Chart(sheet, "The policy at the start and after each round, on workloads that it did not train on.")


def episode_curves(history: pd.DataFrame) -> Chart | None:
    episodes = history[history["episode"].notna()]
    columns = _filled(episodes, _BY_EPISODE)
    if not columns:
        return None
    agents = {label(agent): rows for agent, rows in episodes.groupby("agent", sort=False, dropna=False)}
    styles = {name: line_style(position) | {"marker": ""} for position, name in enumerate(agents)}
    legend = line_legend({f"agent {name}": style for name, style in list(styles.items())[:16]})
    sheet, grid = panels([""] * len(columns), legend=legend if len(agents) > 1 else ())
    longest = max(map(len, agents.values()))
    window = max(1, longest // 20)
    for axes, column in zip(grid, columns, strict=True):
        drawn = []
        for name, rows in agents.items():
            curve = rows[column].astype(float).rolling(window, min_periods=1, center=True).mean().to_numpy()
            step = -(-longest // _MOST_DRAWN)
            style = restyled(styles[name], marker="o" if np.isfinite(curve).sum() == 1 else "")
            axes.plot(rows["episode"].to_numpy(dtype=float)[::step], curve[::step], **style)
            drawn += list(curve)
        _label(axes, "episode", _BY_EPISODE[column], drawn if column != "epsilon" else [0, *drawn])
    smoothing = f", as a moving average over {window:,} episodes" if window > 1 else ""
    return Chart(sheet, f"Each agent's training episodes, exploration included{smoothing}.")


def _filled(rows: pd.DataFrame, columns: dict[str, str]) -> list[str]:
    return [column for column in columns if column in rows and rows[column].notna().any()]


def _label(axes: Axes, across: str, up: str, values: object) -> None:
    number_axis(axes, "x", across)
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    number_axis(axes, "y", up, values)
    axes.grid(axis="y")
