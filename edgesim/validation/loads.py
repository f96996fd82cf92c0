"""What the tasks ask of the gateway, the links and the nodes, as a share of the most that these can do.

Each figure assumes the best use of that part, so above 1 no policy keeps up.
"""

import math
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from edgesim.scenario.amounts import mean
from edgesim.scenario.schema import NodeType, Scenario
from edgesim.scenario.system import System
from edgesim.validation.demand import RESOURCES, Mix, total
from edgesim.workload.fit import could_hold
from edgesim.workload.table import Column

PARTS = ("gateway", "links", "cpu", "memory", "disk")
MOST_GROUPS = 32


def availability(node: NodeType) -> float:
    """The share of time for which a node that fails at random is up."""
    if node.mtbf_ms is None or node.repair_ms is None:
        return 1
    return mean(node.mtbf_ms) / (mean(node.mtbf_ms) + mean(node.repair_ms))


@dataclass(frozen=True)
class Pressure:
    """A mix of tasks on a system."""

    scenario: Scenario
    system: System
    mix: Mix
    per_ms: float
    """Arrivals; NaN if all come at once."""

    @cached_property
    def fits(self) -> dict[str, NDArray[np.bool_]]:
        """By node type: the tasks that it could hold."""
        return {name: could_hold(node, self.mix.tasks) for name, node in self.system.node_types.items()}

    @cached_property
    def held(self) -> NDArray[np.bool_]:
        return self._held_by(self.fits)

    @cached_property
    def node_counts(self) -> Counter[str]:
        return Counter(node.type_name for node in self.system.nodes)

    def loads(self) -> dict[str, float]:
        """By part."""
        busy_ms: float | Column = self.scenario.gateway.decision_ms
        if self.scenario.gateway.dispatch == "serial":
            busy_ms = self.soonest_ms(until_finished=False)
        gateway = self.per_ms * float(np.sum(self.mix.share * busy_ms, where=self.held))
        loads = {"gateway": gateway} | self._loads_on(self.fits.keys(), self.held)
        return {part: round(load, 12) for part, load in loads.items()}  # So that exactly full counts as full.

    def tightest_group(self) -> tuple[list[str], str, float] | None:
        """The node types, the part and the load, for the tasks that fit nowhere else and press on them hardest."""
        groups: dict[tuple[str, ...], None] = {}
        left = self.held.copy()
        while left.any() and len(groups) < MOST_GROUPS:
            row = left.argmax()
            groups[tuple(name for name, fits in self.fits.items() if fits[row])] = None
            left &= np.logical_or.reduce([fits != fits[row] for fits in self.fits.values()])
        found = [
            (list(group), part, load)
            for group in groups
            if len(group) < len(self.fits)
            for part, load in self._loads_on(group, self.held & ~self._held_by(self.fits.keys() - group)).items()
        ]
        return max(found, key=lambda one: one[2], default=None)

    def soonest_ms(self, until_finished: bool) -> Column:
        """For each task, the least time from its pick until it lands or finishes; infinite if it is rejected."""
        nearest: dict[tuple[str, float | None], float] = {}
        for cluster in self.system.clusters:
            for route in {(node.type_name, cluster.bandwidth_mbps) for node in cluster.nodes}:
                nearest[route] = min(cluster.latency_ms, nearest.get(route, math.inf))
        tasks = self.mix.tasks
        soonest: Column = np.full(len(tasks), math.inf)
        for (name, bandwidth_mbps), latency_ms in nearest.items():
            took_ms = latency_ms + tasks.input_kb * 8 / (bandwidth_mbps or math.inf)
            if until_finished:
                took_ms += tasks.mcycles / self.system.node_types[name].speed_ghz
            np.minimum(soonest, took_ms, out=soonest, where=self.fits[name])
        soonest += self.scenario.gateway.decision_ms
        return soonest

    def _held_by(self, types: Collection[str]) -> NDArray[np.bool_]:
        held: NDArray[np.bool_] = np.logical_or.reduce([self.fits[name] for name in types])
        return held

    def _loads_on(self, types: Collection[str], rows: NDArray[np.bool_]) -> dict[str, float]:
        loads = {"links": self._link_load(types, rows)}
        nodes = [(self.system.node_types[name], self.node_counts[name]) for name in types]
        for resource in RESOURCES:
            capacity = sum(
                count * getattr(node, resource) * node.speed_ghz * availability(node) for node, count in nodes
            )
            work = total(self.mix.work[resource], rows)
            loads[resource.removesuffix("_gb")] = self.per_ms * work / capacity if capacity else 0
        return loads

    def _link_load(self, types: Collection[str], rows: NDArray[np.bool_]) -> float:
        """A link is limited by the queue room that tasks on their way take up, and by its bandwidth if shared."""
        if not (share := total(self.mix.share, rows)):
            return 0
        kilobits, most_per_ms = 8 * total(self.mix.input_kb, rows) / share, 0.0
        for cluster in self.system.clusters:
            if any(node.type_name in types for node in cluster.nodes):
                sending_ms = kilobits / (cluster.bandwidth_mbps or math.inf)
                on_its_way_ms = self.scenario.gateway.decision_ms + cluster.latency_ms + sending_ms
                gap_ms = on_its_way_ms / (self.scenario.queues.cluster or math.inf)
                gap_ms = max(gap_ms, sending_ms) if self.scenario.network.contention else gap_ms
                most_per_ms += 1 / gap_ms if gap_ms else math.inf
        return self.per_ms * share / most_per_ms
