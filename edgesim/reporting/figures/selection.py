"""The policies and sweep points that a figure shows."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from edgesim.comparison.paired import require_known
from edgesim.errors import InputError
from edgesim.reporting.figures.palette import line_style
from edgesim.reporting.rankings import overall
from edgesim.reporting.study import DELAY, Study
from edgesim.reporting.wording import label

MOST_POLICIES = 12


class Selection:
    def __init__(
        self, study: Study, at: Mapping[str, Any] | None = None, policies: Sequence[str] | None = None
    ) -> None:
        self.study = study
        self.labels = study.point_labels
        """Those of the points that match `at`."""
        for key, value in (at or {}).items():
            require_known("at", key, study.keys)
            require_known(f"at: {key}", label(value), list(self.labels[key].unique()))
            self.labels = self.labels[self.labels[key] == label(value)]
        self.varying = [key for key in study.keys if self.labels[key].nunique() > 1]

        self.ranked = list(overall(study, DELAY).index)
        if policies is None:
            shown = [*dict.fromkeys([study.policies[0], *self.ranked])][:MOST_POLICIES]
        else:
            shown = [policies] if isinstance(policies, str) else list(policies)
            if not shown:
                raise InputError("policies: the list is empty. Name at least one, or leave the argument out.")
            for name in shown:
                require_known("policies", name, study.policies)
        self.policies = [name for name in study.policies if name in shown]
        self.ranked = [name for name in self.ranked if name in shown]
        """The same policies, with the lowest delay first."""
        # A policy keeps its colour in every figure of a study, while there are colours enough.
        coloured = study.policies if len(study.policies) <= MOST_POLICIES else self.policies
        self.styles = {name: line_style(coloured.index(name)) for name in self.policies}

    @cached_property
    def focus(self) -> int:
        """The last point at which most policies' delay is their own doing, and not spent at the source.

        It is one that kept its details, if any did. The choice never depends on who wins.
        """
        at_source = self.study.cautions["source"].notna().groupby(self.study.point_of_row).mean() > 0.5
        points = self.with_detail("node_use") or list(self.labels.index)
        return int(next((point for point in reversed(points) if not at_source[point]), points[-1]))

    def along(self, keys: Sequence[str]) -> list[int]:
        """The points that differ from the focus only in these keys."""
        held = self.labels.drop(columns=list(keys))
        return list(self.labels.index[(held == held.loc[self.focus]).all(axis=1)])

    def few_points(self, detail: str | None = None) -> list[int]:
        """Up to three, spread along the first key that varies. With `detail`, only points that kept it."""
        points = self.along(self.varying[:1])
        if detail is not None:
            points = self.with_detail(detail, points)
        return spread(points, 3)

    def with_detail(self, name: str, points: Sequence[int] | None = None) -> list[int]:
        table = self.study.detail(name)
        kept = set(table.loc[table["policy"].isin(self.policies), "point"])
        return [point for point in (self.labels.index if points is None else points) if point in kept]

    def detail(self, name: str, point: int, policy: str) -> pd.DataFrame:
        table = self.study.detail(name)
        return table[(table["point"] == point) & (table["policy"] == policy)]

    def details_at_focus(self, name: str) -> dict[str, pd.DataFrame]:
        """Those of each policy that has any, with the lowest delay first."""
        tables = {policy: self.detail(name, self.focus, policy) for policy in self.ranked}
        return {policy: table for policy, table in tables.items() if len(table)}

    def summary_at(self, point: int) -> pd.DataFrame:
        """Indexed by policy."""
        return self.study.summary[self.study.point_of_row == point].set_index("policy").reindex(self.policies)

    def titles(self, points: Sequence[int]) -> list[str]:
        """What tells these points apart."""
        return [self.study.describe(point, self._differing(points)) for point in points]

    def shared(self, points: Sequence[int], besides: str | None = None) -> str:
        """A sentence for a caption, with what these points have in common."""
        keys = [key for key in self.study.keys if key not in [*self._differing(points), besides]]
        return f" At {self.study.describe(points[0], keys)}." if keys else ""

    def _differing(self, points: Sequence[int]) -> list[str]:
        return [key for key in self.study.keys if self.labels.loc[list(points), key].nunique() > 1]


def spread(points: Sequence[int], most: int) -> list[int]:
    """Evenly, with the first and the last."""
    positions = np.linspace(len(points) - 1, 0, min(most, len(points))).round().astype(int)
    return [points[position] for position in positions[::-1]]
