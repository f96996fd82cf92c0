"""Sentences that say who won, and where a mean could mislead."""

from typing import Any

import pandas as pd

from edgesim.comparison.paired import ROUNDING
from edgesim.comparison.standings import wins_could_be_luck
from edgesim.reporting.study import Study
from edgesim.reporting.table import Table
from edgesim.reporting.wording import capitalised, counted, label, listed, metric_title, percent

WINS, TIES, LOSES_MORE = "*", "=", "!"
_MARKS = {
    WINS: "ahead of every other policy (paired t-tests, Holm-corrected, p < 0.05)",
    TIES: "the leader, and those that the tests cannot tell from it",
    LOSES_MORE: "lost more tasks than another policy, so it cannot win",
}
CAUTION_LETTERS = {"L": ["rejected", "dropped", "failed"], "D": ["drift"], "S": ["source"]}


def mark_of(standing: Any) -> str:
    """The mark of one row of the standings."""
    return WINS if standing.wins else TIES if standing.ties else LOSES_MORE if standing.loses_more else ""


def mark_notes(tables: list[Table]) -> list[str]:
    used = "".join(cell.mark for table in tables for row in table.rows for cell in row)
    return [f"{mark} {meaning}" for mark, meaning in _MARKS.items() if mark in used]


def caution_letters(cautions: pd.DataFrame) -> str:
    present = set(cautions.columns[cautions.notna().to_numpy().any(axis=0)])
    return "".join(letter for letter, kinds in CAUTION_LETTERS.items() if present.intersection(kinds))


def verdict(study: Study, metric: str) -> str:
    table = study.standings(metric)
    if table["mean"].isna().all():
        finding = "nothing to measure"
    elif len(study.points) == 1:
        finding = _verdict_at_one_point(table)
    else:
        finding = _verdict_over_points(table, len(study.points))
    return f"{capitalised(metric_title(metric))}: {finding}."


def _verdict_over_points(table: pd.DataFrame, points: int) -> str:
    wins = table.loc[table["wins"], "policy"].value_counts()
    if wins.empty:
        leads = table.loc[table["leads"] & _alone_in_the_lead(table), "policy"].value_counts().head(1)
        best = (f"; {label(name)} has the best mean at {count:,} of {points:,}" for name, count in leads.items())
        return "no clear winner at any point" + "".join(best)
    winners = listed((f"{label(name)} wins at {count:,}" for name, count in wins.items()), most=5)
    luck = ", which chance alone could give" * wins_could_be_luck(table)
    rest = f"; no clear winner at {points - wins.sum():,}" if wins.sum() < points else ""
    return f"{winners} of {points:,} points{luck}{rest}"


def _verdict_at_one_point(table: pd.DataFrame) -> str:
    def names(column: str) -> str:
        return listed(map(label, table.loc[table[column], "policy"]))

    if table["wins"].any():
        return f"{names('wins')} wins"
    best = f"; {names('leads')} has the best mean" if table["leads"].any() and _alone_in_the_lead(table).all() else ""
    if table["ties"].any():
        tied = table["ties"].sum()
        among = "" if tied == len(table) else " among " + (names("ties") if tied <= 3 else f"{tied} policies")
        return f"no clear winner{among}{best}"
    if table["p_value"].notna().any() and table["loses_more"].any():
        return f"no winner, as {names('loses_more')} lost more tasks than {names('leads')}"
    return f"no winner can be shown{best}"


def _alone_in_the_lead(table: pd.DataFrame) -> pd.Series:
    """For each row of the standings, whether just one mean at its point is as good as the leader's."""
    as_good = table["mean"] <= table["leader_mean"] * (1 + ROUNDING)
    return as_good.groupby(table["point"]).transform("sum") == 1


def caution_notes(study: Study) -> list[str]:
    """Each begins with the letter, in brackets, that marks its rows in the tables."""
    cautions = study.cautions

    def where(kind: str) -> str:
        affected = cautions[kind].notna()
        names = study.summary.loc[affected, "policy"].unique()
        everyone = len(names) == len(study.policies) > 1
        points, total = study.point_of_row[affected].nunique(), len(study.points)
        place = f"; {points:,} of {counted(total, 'point')}" if total > 1 else ""
        return f"({'every policy' if everyone else listed(map(label, names))}{place})"

    def up_to(kind: str) -> str:
        return "up to " if cautions[kind].nunique() > 1 else ""

    def share(kind: str) -> str:
        return up_to(kind) + percent(cautions[kind].max())

    present = cautions.notna().any()
    notes = []
    if present["rejected"]:
        work = study.summary["rejected_work_share"].max()
        notes.append(
            f"(L) Lost: {share('rejected')} of tasks, with {percent(work)} of the work, were rejected because no node "
            f"could hold them {where('rejected')}."
        )
    if present["dropped"]:
        notes.append(f"(L) Lost: {share('dropped')} of tasks were dropped at a full backlog {where('dropped')}.")
    if present["failed"]:
        notes.append(f"(L) Lost: {share('failed')} of tasks failed on nodes that went down {where('failed')}.")
    if notes:
        notes[-1] += " Delay and makespan leave lost tasks out."
    if present["drift"]:
        notes.append(
            f"(D) Delay drifts: the last quarter of tasks took {up_to('drift')}{cautions['drift'].max():.1f}× as long "
            f"as the second {where('drift')}. Under overload, mean delay grows with the length of the run."
        )
    if present["source"]:
        notes.append(
            f"(S) Most of the delay, {share('source')}, is spent at the source {where('source')}. "
            "No policy can reorder the tasks there."
        )
    return notes


def evidence_notes(study: Study) -> list[str]:
    """Why intervals and tests are missing, if any are."""
    same_tasks = not study.runs["independent"].all()
    if study.summary["replications"].max() < 2:
        slices = ", and set the trace's limit to give each its own slice" * same_tasks
        return [f"One replication gives no intervals and no tests. Raise replications to get them{slices}."]
    if same_tasks:
        return [
            "Replications that repeat the same tasks, with no randomness in the policy or the failures, give no "
            "intervals and no tests. A trace's limit gives each replication its own slice."
        ]
    return []
