"""Why a policy's answer is not one that the engine can take."""

import reprlib

from edgesim.errors import RunError
from edgesim.simulation.task import Task
from edgesim.simulation.views import Cluster, Gateway, Node


class PolicyFaultError(RunError):
    """The message goes on from the policy's name, which the engine does not know."""


def refusal(place: Gateway | Cluster, pick: object) -> PolicyFaultError:
    where = "the gateway" if isinstance(place, Gateway) else f"cluster {place.name}"
    return PolicyFaultError(
        f"made a pick at {where}, at {place.now_ms:g} ms, that is not an option: {_why(place, pick)}"
    )


def _why(place: Gateway | Cluster, pick: object) -> str:
    match place, pick:
        case (Gateway(), (Task() as task, Cluster())) | (Cluster(), (Task() as task, Node())) if (
            task not in place.queue
        ):
            return f"task {task.task} is not in its queue"
        case Gateway(), (Task() as task, Cluster() as cluster):
            if cluster not in place.clusters:
                return f"cluster {cluster.name} belongs to another run"
            if not cluster.could_hold(task):
                return f"cluster {cluster.name} has no node up that could hold task {task.task}"
            return f"the queue of cluster {cluster.name} is full"
        case Cluster(), (Task() as task, Node() as node):
            if node not in place.nodes:
                return f"node {node.name} is not in this cluster"
            if not node.up:
                return f"node {node.name} is down"
            if not node.could_hold(task):
                return f"node {node.name} could never hold task {task.task}"
            return f"task {task.task} does not fit in what is free on node {node.name}"
    target = "cluster" if isinstance(place, Gateway) else "node"
    return f"expected a (task, {target}) pair of options(), None or edgesim.Wait(ms), and got {reprlib.repr(pick)}"
