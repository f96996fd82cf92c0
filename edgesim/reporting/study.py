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
from edgesim.scenario.sweep import point_at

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
    def __init__(self, results: Finished, points: Sequence[int] | None = None) -> None:
        """With `points`, only those, numbered afresh."""
        self.results = results
        self.name = label(results.scenario.name)
        self.keys = list(results.sweep_keys)
        self.short_keys = dict(zip(self.keys, short_keys(self.keys), strict=True))
        self.runs, summary = (
            table if points is None else table[number_groups(table, self.keys).isin(points)]
            for table in (results.runs, results.summary)
        )
        self.policies = [str(name) for name in self.runs["policy"].unique()]
        self.summary = summary.assign(policy=summary["policy"].astype(str)).reset_index(drop=True)
        self.point_of_row = number_groups(self.summary, self.keys)
        """For each row of the summary, the cautions and the standings, its position in `points`."""
        self.points = first_rows(self.summary[self.keys], self.point_of_row)
        self._standings: dict[str, pd.DataFrame] = {}
        self._details: dict[str, pd.DataFrame] = {}

    @cached_property
    def point_labels(self) -> pd.DataFrame:
        return self.points.astype(object).map(label)

    @cached_property
    def metrics(self) -> list[str]:
        """Delay and makespan, then those of deadlines, energy and price if the scenario has them."""
        return [*_HEADLINE_METRICS[:2], *self.measured(_HEADLINE_METRICS[2:])]

    def measured(self, metrics: Sequence[str]) -> list[str]:
        return [name for name in metrics if name in self.runs and self.runs[name].notna().any()]

    @cached_property
    def cautions(self) -> pd.DataFrame:
        return cautions(self.summary)

    @property
    def size(self) -> str:
        fewest, most = self.summary["replications"].agg(["min", "max"])
        replications = ("" if fewest == most else f"{fewest} to ") + counted(most, "replication")
        points = [counted(len(self.points), "point")] if self.keys else []
        return " × ".join([*points, counted(len(self.policies), "policy", "policies"), replications])

    @property
    def has_intervals(self) -> bool:
        return bool(self.standings(DELAY)["ci95"].notna().any())

    @property
    def means(self) -> str:
        """What a value in a table or a figure is."""
        return "Means, with 95% intervals" if self.has_intervals else "Results, without intervals"

    def standings(self, metric: str) -> pd.DataFrame:
        if metric not in self._standings:
            self._standings[metric] = standings(self.runs, self.keys, metric)
        return self._standings[metric]

    def detail(self, name: str) -> pd.DataFrame:
        """One of `metrics.details`, with each row's `point`. Without rows if the results lack it."""
        if name not in self._details:
            table = self.results.details.get(name, pd.DataFrame(columns=[*self.keys, "policy"]))
            groups = number_groups(table, self.keys)
            numbers = {tuple(labels): point for point, *labels in self.point_labels.itertuples()}
            places = first_rows(table[self.keys], groups).astype(object).itertuples()
            points = {group: numbers.get(tuple(map(label, values))) for group, *values in places}
            self._details[name] = table.assign(point=groups.map(points), policy=table["policy"].astype(str))
        return self._details[name]

    def scenario_at(self, point: int) -> Scenario:
        return point_at(self.results.scenario, point).scenario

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
