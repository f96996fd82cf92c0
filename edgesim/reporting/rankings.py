"""The tables that end a run: every policy at one point, one metric at every point, and the overall ranking."""

from typing import Any

import numpy as np
import pandas as pd

from edgesim.metrics.catalog import METRICS
from edgesim.reporting.study import DELAY, Study
from edgesim.reporting.table import Cell, Table
from edgesim.reporting.verdicts import LOSES_MORE, caution_letters, mark_of
from edgesim.reporting.wording import NOTHING, capitalised, label, percent, signed_percent


def point_table(study: Study, points: list[int]) -> Table:
    """A row per policy, best first, with every headline metric and its interval."""
    measures = {metric: study.measure(metric) for metric in study.metrics}
    shown = study.point_of_row.isin(points)
    any_lost = bool((study.standings(DELAY)["lost"][shown] > 0).any())
    any_caution = bool(caution_letters(study.cautions[shown]))
    sections = {}
    for point in points:
        rows = []
        typical = study.summary.loc[study.point_of_row == point, study.metrics].median()
        for standing in study.ranked(DELAY, point).itertuples():
            row = [Cell(label(standing.policy), strong=standing.wins)]
            for metric, measure in measures.items():
                result = study.standings(metric).loc[standing.Index]
                row.append(_marked(measure.write(result["mean"], result["ci95"], like=typical[metric]), result))
            row += [Cell(percent(standing.lost))] * any_lost
            row += [Cell(caution_letters(study.cautions.loc[[standing.Index]]))] * any_caution
            rows.append(row)
        sections[study.describe(point)] = rows
    headers = ["policy", *(measure.heading for measure in measures.values())]
    return Table(study.means, headers + ["tasks lost"] * any_lost + ["note"] * any_caution, 1, sections)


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
    headers = [*(study.short_keys[key] for key in row_keys), *map(label, study.policies), *["note"] * any_caution]
    return Table(capitalised(measure.heading), headers, len(row_keys), sections)


def in_ratios(study: Study, metric: str) -> bool:
    """Whether policies can be measured as multiples of the leader. Not rates, nor figures that reach zero."""
    return not metric.endswith("_rate") and not (study.standings(metric)["mean"] <= 0).any()


def behind_leader(study: Study, metric: str) -> pd.Series:
    """For each row of the standings, its mean over its point's leader's or, where ratios fail, less the leader's."""
    table = study.standings(metric)
    return table["mean"] / table["leader_mean"] if in_ratios(study, metric) else table["mean"] - table["leader_mean"]


def overall(study: Study, metric: str) -> pd.DataFrame:
    """A row per policy, best first: its wins, its ties and its mean `behind_leader`, geometric for ratios."""
    behind, ratios = behind_leader(study, metric), in_ratios(study, metric)
    ranking = (
        study.standings(metric)
        .assign(behind=np.log(behind) if ratios else behind)
        .groupby("policy", sort=False)
        .agg({"behind": "mean", "wins": "sum", "ties": "sum", "lost": "mean", "loses_more": "any"})
    )
    ranking["loses_more"] &= ranking["lost"] > ranking["lost"].min() + 1e-12
    ranking = ranking.sort_values(
        ["loses_more", "behind"], ascending=[True, METRICS[metric].better != "higher"], kind="stable"
    )
    return ranking.assign(behind=np.exp(ranking["behind"])) if ratios else ranking


def overall_table(study: Study) -> Table:
    rankings = {metric: overall(study, metric) for metric in study.metrics}
    any_lost = bool((rankings[DELAY]["lost"] > 0).any())
    rows = {policy: [Cell(label(policy))] for policy in rankings[DELAY].index}
    headers = ["policy"]
    for metric, ranking in rankings.items():
        measure, ratios = study.measure(metric), in_ratios(study, metric)
        headers += [measure.title if ratios else measure.heading.replace("(%)", "(points)"), "wins/ties"]
        for result in ranking.itertuples():
            behind = signed_percent(100 * (result.behind - 1)) if ratios else measure.write(result.behind, signed=True)
            rows[result.Index] += [
                Cell(behind, LOSES_MORE if result.loses_more else ""),
                Cell(f"{result.wins}/{result.ties}", strong=bool(0 < result.wins == ranking["wins"].max())),
            ]
    for policy, lost in rankings[DELAY]["lost"].items():
        rows[policy] += [Cell(percent(lost))] * any_lost
    title = f"Over all {len(study.points):,} points: how far behind each point's leader, on average"
    return Table(title, headers + ["tasks lost"] * any_lost, 1, {"": list(rows.values())})


def _marked(text: str, standing: Any) -> Cell:
    return Cell(text, mark_of(standing), strong=bool(standing.wins))
