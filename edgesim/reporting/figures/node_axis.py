"""An axis with a place for each node. It names the nodes while there is room, and then their clusters."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from edgesim.reporting.figures.sheet import LINE
from edgesim.reporting.wording import label, shortened
from edgesim.scenario.system import System


class NodeAxis(NamedTuple):
    """Node k spans from k to k + 1."""

    places: list[float]
    names: list[str]
    borders: list[int]
    """Between clusters, or between groups of copies where there are too many clusters to outline."""

    @classmethod
    def of(cls, system: System, inches: float) -> "NodeAxis":
        room = int(inches / (0.85 * LINE))
        of_cluster = [cluster.name for cluster in system.clusters for _ in cluster.nodes]
        of_group = [cluster.group for cluster in system.clusters for _ in cluster.nodes]
        clusters = _spans(of_cluster if len(system.clusters) <= room else of_group)
        named = _spans([node.name for node in system.nodes]) if len(system.nodes) <= room else clusters
        places, names = [-np.inf], []
        for name, first, end in named:
            if (first + end) / 2 - places[-1] >= len(system.nodes) / room:
                places.append((first + end) / 2)
                names.append(shortened(label(name), 30))
        return cls(places[1:], names, [first for _, first, _ in clusters[1:]] if len(clusters) <= room else [])


def _spans(names: list[str]) -> list[tuple[str, int, int]]:
    spans, first = [], 0
    for name, run in groupby(names):
        end = first + len(list(run))
        spans.append((name, first, end))
        first = end
    return spans
