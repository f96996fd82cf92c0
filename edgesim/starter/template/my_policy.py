"""An example policy. Change it, and run the study again."""

import edgesim


class Greedy(edgesim.Policy):
    """Sends the oldest task where it looks set to finish first, and starts short tasks first."""

    def __init__(self, queue_penalty_ms: float = 2) -> None:
        """The arguments are the scenario's `params`. Each run gets a new object, with its own seeded `self.rng`."""
        self.queue_penalty_ms = queue_penalty_ms

    def pick_cluster(self, gateway: edgesim.Gateway) -> edgesim.Pick:
        """Return one of `gateway.options()`, which are (task, cluster) pairs, or None to wait."""
        return min(gateway.options(), key=lambda pair: (pair[0].arrival_ms, self.estimate_ms(*pair)))

    def pick_node(self, cluster: edgesim.Cluster) -> edgesim.Pick:
        """Return one of `cluster.options()`, which are (task, node) pairs, or None to wait."""
        return min(cluster.options(), key=lambda pair: pair[0].mcycles / pair[1].speed_ghz)

    def estimate_ms(self, task: edgesim.Task, cluster: edgesim.Cluster) -> float:
        ahead = len(cluster.queue) + len(cluster.incoming)
        fastest_ghz = max(node.speed_ghz for node in cluster.nodes)
        return cluster.latency_ms + ahead * self.queue_penalty_ms + task.mcycles / fastest_ghz
