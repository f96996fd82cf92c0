"""Who won at each sweep point, as far as the data show."""

from collections.abc import Sequence

import pandas as pd
from scipy.special import bdtrc

from edgesim.comparison.groups import first_rows, number_groups
from edgesim.comparison.losses import extra_loss, lost_share
from edgesim.comparison.paired import paired_tests
from edgesim.comparison.student import LEVEL, estimate
from edgesim.metrics.catalog import METRICS


def standings(runs: pd.DataFrame, sweep_keys: Sequence[str], metric: str) -> pd.DataFrame:
    """A row per point and policy, in the summary's order.

    The *leader* of a point has the best mean among the policies that lose the fewest tasks. It `wins` if paired tests,
    Holm-corrected, put it ahead of every other policy. Otherwise it `ties` with those that the tests cannot tell
    from it. A policy that `loses_more` tasks than another does neither.
    """
    points, cells = number_groups(runs, sweep_keys), number_groups(runs, [*sweep_keys, "policy"])
    values = pd.DataFrame({"mean": runs[metric], "lost": lost_share(runs)}).astype(float)
    estimates = estimate(values, cells, runs["independent"])
    table = first_rows(pd.DataFrame({"point": points, "policy": runs["policy"].astype(str)}), cells)
    table = table.join(estimates.mean).assign(ci95=estimates.ci95["mean"])
    point = table["point"]
    loses_fewest = cells.isin(table["lost"].groupby(point).idxmin())
    table["loses_more"] = extra_loss(runs, points, cells, loses_fewest, metric) > 0

    sign = -1 if METRICS[metric].better == "higher" else 1
    contenders = table[~table["loses_more"] & table["mean"].notna()]
    leaders = (sign * contenders["mean"]).groupby(contenders["point"]).idxmin()
    table["leads"] = table.index.isin(leaders)
    table["leader_mean"] = table["mean"].where(table["leads"]).groupby(point).transform("max")

    tests = paired_tests(runs, points, cells, cells.isin(leaders), [metric]).set_index("cell").reindex(table.index)
    table["p_value"] = tests["p_value"]
    beaten = (tests["p_value"] < LEVEL) & (sign * tests["difference"] > 0)
    finished_nothing = table["loses_more"] & table["mean"].isna()
    level_with_leader = (tests["p_value"] >= LEVEL) & ~table["loses_more"]
    can_win = METRICS[metric].better is not None
    all_behind = (table["leads"] | beaten | finished_nothing).groupby(point).transform("all")
    table["wins"] = table["leads"] & all_behind & beaten.groupby(point).transform("any") & can_win
    table["ties"] = (level_with_leader | (table["leads"] & level_with_leader.groupby(point).transform("any"))) & can_win
    return table


def wins_could_be_luck(table: pd.DataFrame) -> bool:
    """Each point is tested by itself, so equal policies win at a few points of a long sweep. Is this no more?"""
    points = table.groupby("point")
    won = points["wins"].any()
    any_decisive = (points["p_value"].max()[won] < LEVEL / len(won)).any()
    return bool(won.any() and not any_decisive and bdtrc(won.sum() - 1, len(won), LEVEL) > LEVEL)
