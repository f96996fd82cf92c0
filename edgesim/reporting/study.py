"""A finished run, arranged by sweep point and policy, with each conclusion worked out once."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Protocol

import pandas as pd

from edgesim.comparison.cautions import cautions
from edgesim.comparison.groups import first_rows, number_groups
from edgesim.comparison.standings import standings
from edgesim.reporting.wording import Measure, counted, label, short_keys
from edgesim.scenario.schema import Scenario

DELAY = "mean_delay_ms"
_HEADLINE_METRICS = (DELAY, "makespan_ms", "deadline_miss_rate", "energy_j", "cost")


class Finished(Protocol):
    """What reporting needs of `edgesim.Results`."""

    @property
    def scenario(self) -> Scenario: ...
    @property
    def sweep_keys(self) -> Sequence[str]: ...
    @property
    def runs(self) -> pd.DataFrame: ...
    @property
    def summary(self) -> pd.DataFrame: ...
    @property
    def details(self) -> Mapping[str, pd.DataFrame]: ...


class Study:
    def __init__(self, results: Finished) -> None:
        self.results = results
        self.name = label(results.scenario.name)
        self.keys = list(results.sweep_keys)
        self.short_keys = dict(zip(self.keys, short_keys(self.keys), strict=True))
        self.runs = results.runs
        self.policies = [str(name) for name in self.runs["policy"].unique()]
        summary = results.summary.reset_index(drop=True)
        self.summary = summary.assign(policy=summary["policy"].astype(str))
        self.point_of_row = number_groups(summary, self.keys)
        """For each row of the summary, the cautions and the standings, its position in `points`."""
        self.points = first_rows(summary[self.keys], self.point_of_row)
        self._standings: dict[str, pd.DataFrame] = {}

    @cached_property
    def point_labels(self) -> pd.DataFrame:
        return self.points.astype(object).map(label)

    @cached_property
    def metrics(self) -> list[str]:
        """Delay and makespan, then those of deadlines, energy and price if the scenario has them."""
        optional = [name for name in _HEADLINE_METRICS[2:] if name in self.runs and self.runs[name].notna().any()]
        return [*_HEADLINE_METRICS[:2], *optional]

    @cached_property
    def cautions(self) -> pd.DataFrame:
        return cautions(self.summary)

    @property
    def size(self) -> str:
        fewest, most = self.summary["replications"].agg(["min", "max"])
        replications = ("" if fewest == most else f"{fewest} to ") + counted(most, "replication")
        points = [counted(len(self.points), "point")] if self.keys else []
        return " × ".join([*points, counted(len(self.policies), "policy", "policies"), replications])

    def standings(self, metric: str) -> pd.DataFrame:
        if metric not in self._standings:
            self._standings[metric] = standings(self.runs, self.keys, metric)
        return self._standings[metric]

    def ranked(self, metric: str, point: int) -> pd.DataFrame:
        """One point's standings, best first, with the policies that lose more tasks after the rest."""
        table = self.standings(metric)
        table = table[table["point"] == point]
        behind = (table["mean"] - table["leader_mean"]).abs().where(~table["loses_more"], table["mean"])
        return table.assign(behind=behind).sort_values(["loses_more", "behind"], kind="stable")

    def measure(self, metric: str) -> Measure:
        return Measure.of(metric, self.summary[metric])

    def describe(self, point: int, keys: Sequence[str] | None = None) -> str:
        labels = self.point_labels.loc[point]
        return ", ".join(f"{self.short_keys[key]} = {labels[key]}" for key in (self.keys if keys is None else keys))
