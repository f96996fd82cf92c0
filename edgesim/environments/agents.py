"""Agents trained in the environments, as policies that a scenario can list."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edgesim.environments.encoding import Encoder, Observation, Place
from edgesim.environments.features import ClusterEncoder, GatewayEncoder
from edgesim.simulation.policy import Pick, Policy
from edgesim.simulation.views import Cluster, Gateway


class Agent(Policy, ABC):
    slots: int | None = None
    """As given to the environment."""
    _encoder: Encoder[Any] | None = None

    @abstractmethod
    def act(self, observation: Observation, mask: NDArray[np.bool_]) -> Any:
        """The action, for what the environment's `step` and `action_masks` would have returned."""

    def _pick(self, encoder: Encoder[Place], place: Place) -> Pick:
        self._encoder = encoder
        observation = encoder.observe(place)
        return encoder.pick_for(place, self.act(observation, np.frombuffer(encoder.mask.copy(), np.bool_)))


class GatewayAgent(Agent):
    """An agent of `edgesim/Gateway-v0`."""

    def pick_cluster(self, gateway: Gateway) -> Pick:
        return self._pick(self._encoder or GatewayEncoder(gateway, self.slots), gateway)


class ClusterAgent(Agent):
    """An agent of `edgesim/Cluster-v0`."""

    def pick_node(self, cluster: Cluster) -> Pick:
        return self._pick(self._encoder or ClusterEncoder(cluster.gateway, self.slots), cluster)
