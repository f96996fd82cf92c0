"""What policies see: read-only windows on the running simulation. Each stays the same object through a run."""

from edgesim.simulation.views.cluster import Cluster
from edgesim.simulation.views.gateway import Gateway
from edgesim.simulation.views.node import Node

__all__ = ["Cluster", "Gateway", "Node"]
