"""The engine as Gymnasium environments, and agents trained in them as policies."""

from edgesim.environments.agents import ClusterAgent, GatewayAgent
from edgesim.environments.levels import ClusterEnv, GatewayEnv

__all__ = ["ClusterAgent", "ClusterEnv", "GatewayAgent", "GatewayEnv"]
