"""Trading delay for energy and money."""

import math
from collections.abc import Callable
from statistics import fmean

from edgesim import Gateway, Node

from .demand import watts_per_cpu
from .earliest_finish import EarliestFinish
from .plans import Plans


class EnergyAware(EarliestFinish):
    """Earliest finish, with the energy that a task adds counted as delay.

    Holding one core of average power for 1 ms counts as `energy_weight` ms of delay, and one of average price as
    `cost_weight` ms. Idle power is drawn wherever the task runs, so it does not count.
    """

    def __init__(self, energy_weight: float = 1.0, cost_weight: float = 0.0) -> None:
        super().__init__()
        if not (0 <= energy_weight < math.inf and 0 <= cost_weight < math.inf):
            raise ValueError("energy_weight and cost_weight must be 0 or more.")
        self._energy_weight, self._cost_weight = energy_weight, cost_weight

    def _start(self, gateway: Gateway) -> Plans:
        plans = super()._start(gateway)
        nodes = [node for cluster in gateway.clusters for node in cluster.nodes]
        power, price = _relative(watts_per_cpu, nodes), _relative(lambda node: node.price_per_cpu_hour or 0.0, nodes)
        plans.demand.tolls[:] = [
            self._energy_weight * power[node.type] + self._cost_weight * price[node.type] for node in plans.demand.types
        ]
        return plans


def _relative(figure: Callable[[Node], float], nodes: list[Node]) -> dict[str, float]:
    """For each type, as a multiple of the nodes' mean, so that the weights suit any system."""
    mean = fmean(map(figure, nodes))
    return {node.type: figure(node) / mean if mean else 0.0 for node in nodes}
