"""The two rewards, before any shaping."""

from collections.abc import Iterable

from edgesim import FinishedTask, RewardWeights, Task

from .outlook import Outlook


def weighted_delay_ms(task: FinishedTask, since_ms: float, weights: RewardWeights) -> float:
    """The task's time in each stage from `since_ms` on. The node's part is the paper's feedback to the gateway."""
    total_ms = 0.0
    for weight, until_ms in (
        (weights.backlog, task.queued_ms),
        (weights.global_queue, task.dispatched_ms),
        (weights.transfer, task.delivered_ms),
        (weights.cluster_queue, task.start_ms),
        (weights.running, task.finish_ms),
    ):
        if until_ms > since_ms:
            total_ms, since_ms = total_ms + weight * (until_ms - since_ms), until_ms
    return total_ms


def paper_reward(outlook: Outlook) -> float:
    """Eq. 9 for the system as it is now. A task that has not started counts with its shortest execution time."""
    gateway, weights = outlook.gateway, outlook.weights

    def durations(tasks: Iterable[Task]) -> float:
        return sum(min(offer[1] for offer in outlook.demand.offers(task)) for task in tasks)

    terms = [(weights.global_queue, durations(gateway.queue)), (weights.backlog, durations(gateway.backlog))]
    in_transit_ms = 0.0
    for cluster in gateway.clusters:
        running_ms = sum(task.mcycles / node.speed_ghz for node in cluster.nodes for task in node.running)
        terms += [(weights.running, running_ms), (weights.cluster_queue, durations(cluster.queue))]
        in_transit_ms += sum(cluster.transfer_ms(task) for task in cluster.incoming)
    return -sum(weight / total_ms for weight, total_ms in [*terms, (weights.transfer, in_transit_ms)] if total_ms)
