"""The tables that end a run: every policy at one point, one metric at every point, and the overall ranking."""

from typing import Any

import pandas as pd

from edgesim.reporting.study import DELAY, Study
from edgesim.reporting.table import Cell, Table
from edgesim.reporting.verdicts import LOSES_MORE, TIES, WINS, caution_letters
from edgesim.reporting.wording import NOTHING, capitalised, label, metric_title, percent, signed_percent


def point_table(study: Study, points: list[int]) -> Table:
    """A row per policy, best first, with every headline metric and its interval."""
    measures = {metric: study.measure(metric) for metric in study.metrics}
    shown = study.point_of_row.isin(points)
    any_lost = bool((study.standings(DELAY)["lost"][shown] > 0).any())
    any_caution = bool(caution_letters(study.cautions[shown]))
    sections = {}
    for point in points:
        rows = []
        for standing in study.ranked(DELAY, point).itertuples():
            row = [Cell(label(standing.policy), strong=standing.wins)]
            for metric, measure in measures.items():
                result = study.standings(metric).loc[standing.Index]
                row.append(_marked(measure.write(result["mean"], result["ci95"]), result))
            row += [Cell(percent(standing.lost))] * any_lost
            row += [Cell(caution_letters(study.cautions.loc[[standing.Index]]))] * any_caution
            rows.append(row)
        sections[study.describe(point)] = rows
    headers = ["policy", *(measure.heading for measure in measures.values())]
    has_intervals = study.standings(DELAY)["ci95"].notna().any()
    title = "Means, with 95% intervals" if has_intervals else "Results"
    return Table(title, headers + ["tasks lost"] * any_lost + ["see"] * any_caution, 1, sections)


def grid_table(study: Study, metric: str, points: list[int], intervals: bool = False) -> Table:
    """A row per point and a column per policy. The last two keys label the rows, and any others the sections."""
    measure = study.measure(metric)
    section_keys, row_keys = study.keys[:-2], study.keys[-2:]
    table = study.standings(metric)
    shown = table["point"].isin(points)
    any_caution = bool(caution_letters(study.cautions[shown]))
    sections: dict[str, list[list[Cell]]] = {}
    for point, results in table[shown].groupby("point"):
        cells = {
            result.policy: _marked(measure.write(result.mean, result.ci95 if intervals else float("nan")), result)
            for result in results.itertuples()
        }
        row = [Cell(study.point_labels.at[point, key]) for key in row_keys]
        row += [cells.get(policy, Cell(NOTHING)) for policy in study.policies]
        row += [Cell(caution_letters(study.cautions.loc[results.index]))] * any_caution
        sections.setdefault(study.describe(point, section_keys), []).append(row)
    headers = [*(study.short_keys[key] for key in row_keys), *map(label, study.policies), *["see"] * any_caution]
    return Table(capitalised(measure.heading), headers, len(row_keys), sections)


def overall(study: Study, metric: str) -> pd.DataFrame:
    """A row per policy, best first: how far `behind` each point's leader it is on average, and its wins and ties.

    A rate, whose best is often zero, is behind by percentage points, and any other metric by percent.
    """
    table = study.standings(metric)
    gap = table["mean"] - table["leader_mean"]
    behind = gap if metric.endswith("_rate") else (gap / table["leader_mean"].where(table["leader_mean"] > 0))
    behind = behind.mask(gap == 0, 0.0).abs().where(~table["loses_more"], behind)
    ranking = (
        table.assign(behind=100 * behind)
        .groupby("policy", sort=False)
        .agg({"behind": "mean", "wins": "sum", "ties": "sum", "lost": "mean", "loses_more": "any"})
    )
    ranking["loses_more"] &= ranking["lost"] > ranking["lost"].min() + 1e-12
    return ranking.sort_values(["loses_more", "behind"], kind="stable")


def overall_table(study: Study) -> Table:
    rankings = {metric: overall(study, metric) for metric in study.metrics}
    any_lost = bool((rankings[DELAY]["lost"] > 0).any())
    rows = []
    for policy, lost in rankings[DELAY]["lost"].items():
        row = [Cell(label(policy))]
        for metric, ranking in rankings.items():
            result = ranking.loc[policy]
            behind = signed_percent(result["behind"]).replace("%", " pt" if metric.endswith("_rate") else "%")
            most_wins = bool(0 < result["wins"] == ranking["wins"].max())
            row.append(Cell(behind, LOSES_MORE if result["loses_more"] else ""))
            row.append(Cell(f"{result['wins']}/{result['ties']}", strong=most_wins))
        rows.append(row + [Cell(percent(lost))] * any_lost)
    headers = ["policy", *(text for metric in rankings for text in (metric_title(metric), "wins/ties"))]
    title = f"Over all {len(study.points):,} points: how far behind each point's leader, on average"
    return Table(title, headers + ["tasks lost"] * any_lost, 1, {"": rows})


def _marked(text: str, standing: Any) -> Cell:
    mark = WINS if standing.wins else TIES if standing.ties else LOSES_MORE if standing.loses_more else ""
    return Cell(text, mark, strong=bool(standing.wins))
