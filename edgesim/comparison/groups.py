"""Numbers the sweep points and the policies of a table, so that labels of any type, or none, can be grouped by."""

from collections.abc import Sequence

import pandas as pd


def number_groups(table: pd.DataFrame, columns: Sequence[str]) -> pd.Series:
    """Rows that agree in these columns get the same number, from 0 in order of first appearance."""
    if not columns:
        return pd.Series(0, index=table.index)
    return table.groupby(list(columns), sort=False, dropna=False, observed=True).ngroup()


def first_rows(table: pd.DataFrame, groups: pd.Series) -> pd.DataFrame:
    """The first row of each group, indexed by the group's number."""
    first = ~groups.duplicated()
    return table[first].set_axis(groups[first].to_numpy())
