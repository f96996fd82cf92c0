"""A scenario's clusters and nodes, one by one, with names given and inherited settings resolved."""

from dataclasses import dataclass

from edgesim.scenario.schema import ClusterGroup, NodeType, Scenario


@dataclass(frozen=True, slots=True)
class NodeSpec:
    name: str
    cluster: str
    type_name: str
    type: NodeType


@dataclass(frozen=True, slots=True)
class ClusterSpec:
    name: str
    group: str
    """The scenario's key for it, which copies made by `count` share."""
    latency_ms: float
    bandwidth_mbps: float | None
    nodes: tuple[NodeSpec, ...]


@dataclass(frozen=True, slots=True)
class System:
    clusters: tuple[ClusterSpec, ...]
    nodes: tuple[NodeSpec, ...]
    node_types: dict[str, NodeType]
    """Only the types that some cluster has."""

    def nodes_named(self, target: str) -> list[int]:
        """The positions in `nodes` of a node, of a cluster's nodes, or of those of all copies of a cluster."""
        copies = {cluster.name for cluster in self.clusters if target in (cluster.name, cluster.group)}
        return [index for index, node in enumerate(self.nodes) if node.name == target or node.cluster in copies]


def cluster_names(key: str, group: ClusterGroup) -> list[str]:
    return [key] if group.count is None else [f"{key}-{copy}" for copy in range(group.count)]


def node_names(cluster: str, group: ClusterGroup) -> list[tuple[str, str]]:
    """Each node's name, and its type's."""
    return [
        (f"{cluster}/{type_name}-{number}", type_name)
        for type_name, count in group.nodes.items()
        for number in range(count * group.node_multiplier)
    ]


def build_system(scenario: Scenario) -> System:
    clusters = []
    for key, group in scenario.clusters.items():
        latency_ms = scenario.network.latency_ms if group.latency_ms is None else group.latency_ms
        link = group if group.has_own_bandwidth else scenario.network
        for name in cluster_names(key, group):
            nodes = tuple(
                NodeSpec(node, name, type_name, scenario.node_types[type_name])
                for node, type_name in node_names(name, group)
            )
            clusters.append(ClusterSpec(name, key, float(latency_ms), link.bandwidth_mbps, nodes))
    nodes = tuple(node for cluster in clusters for node in cluster.nodes)
    return System(tuple(clusters), nodes, {node.type_name: node.type for node in nodes})
