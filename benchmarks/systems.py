"""The scenarios that are timed: the bundled `reference`, at other sizes and loads."""

import yaml

import edgesim
from edgesim.scenario.loading import bundled_scenarios

SIZES = {"small": 1, "large": 4}
"""How many copies there are of each cluster, and of each node in it."""
BASELINE_RATES = {"small": 1500, "large": 12_000}
LOADS = {"light": 750, "overload": 2500}
"""Tasks a second for each 16 nodes, which can carry about 1,900."""


def reference(tasks, rate_per_s=1500, copies=1, node_multiplier=None, policy="round-robin", **sections):
    scenario = yaml.safe_load(bundled_scenarios()["reference"].read_text("utf-8"))
    scenario["workload"] |= {"tasks": tasks, "rate_per_s": rate_per_s}
    for cluster in scenario["clusters"].values():
        cluster |= {"count": copies, "node_multiplier": node_multiplier or copies}
    return scenario | {"replications": 1, "sweep": {}, "policies": [policy]} | sections


def at_load(size, load, tasks, **sections):
    return reference(tasks, LOADS[load] * SIZES[size] ** 2, SIZES[size], **sections)


def run(scenario):
    """The same work as the baseline's `run`: draw the tasks, simulate them and return a row for each."""
    return edgesim.run(scenario, jobs=1).tasks


class Greedy(edgesim.Policy):
    """As a user would write one, on `options()`."""

    def pick_cluster(self, gateway):
        return min(gateway.options(), key=lambda pair: (pair[0].mcycles, pair[1].latency_ms))

    def pick_node(self, cluster):
        return max(cluster.options(), key=lambda pair: pair[1].speed_ghz)
