"""The optimum and the policies' gaps, for the terminal."""

import math

import pandas as pd
from rich.console import Console
from rich.text import Text

from edgesim.comparison.groups import number_groups
from edgesim.optimization.gaps import Optimum
from edgesim.reporting.table import Cell, Table
from edgesim.reporting.terminal import print_notes, print_table
from edgesim.reporting.wording import NOTHING, Measure, capitalised, counted, label, number, short_keys

RELAXED = (
    "The optimum knows every future task and may hold any task back. It relaxes three things, so it is never above "
    "a policy's result: times and needs are rounded down, a shared link may send in any order, and a task that "
    "starts the instant it is picked needs no room in the cluster's queue."
)


def print_optimum(result: Optimum, console: Console) -> None:
    replications = counted(result.runs["replication"].nunique(), "replication")
    console.print(Text(f"{label(result.scenario.name)}: means of {replications}", style="bold"))
    for metric, rows in result.summary.groupby("metric", sort=False):
        print_table(_table(metric, rows, result.sweep_keys), console)
    print_notes([RELAXED], "dim", console)
    print_notes(_cautions(result), "yellow", console)


def _table(metric: str, summary: pd.DataFrame, sweep_keys: list[str]) -> Table:
    measure = Measure.of(metric, summary["value_ms"])
    sections = {}
    for _, rows in summary.groupby(number_groups(summary, sweep_keys)):
        first, names = rows.iloc[0], zip(short_keys(sweep_keys), sweep_keys, strict=True)
        heading = ", ".join(f"{name} = {label(first[key])}" for name, key in names)
        best = "optimum" if first["proven"] else "lower bound"
        sections[heading] = [
            [Cell(best, strong=True), Cell(number(first["optimum_ms"] / measure.unit_size, 4), strong=True), Cell("")],
            *(
                [
                    Cell(label(row.policy)),
                    Cell(number(row.value_ms / measure.unit_size, 4)),
                    _gap(row.gap_pct, row.proven),
                ]
                for row in rows.sort_values("value_ms", kind="stable").itertuples()
            ),
        ]
    return Table(capitalised(measure.title), ["policy", measure.heading, "gap"], 1, sections)


def _gap(gap_pct: float, proven: bool) -> Cell:
    return Cell(f"{'' if proven else 'at most '}{gap_pct:.1f}%" if math.isfinite(gap_pct) else NOTHING)


def _cautions(result: Optimum) -> list[str]:
    searches = result.runs.dropna(subset="optimum_ms").drop_duplicates([*result.sweep_keys, "replication", "metric"])
    cautions = []
    if unproven := int((~searches["proven"]).sum()):
        cautions.append(
            f"No proof in the time for {unproven:,} of {counted(len(searches), 'search', 'searches')}. The optimum "
            "lies between the lower bound and the best policy. Use fewer tasks or nodes, or a longer --time-limit."
        )
    if result.rejected:
        cautions.append(f"Left out of every figure: {counted(result.rejected, 'task')} that no node could hold.")
    return cautions
