"""The interface of a scheduling policy."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from edgesim.simulation.task import FinishedTask, Task
from edgesim.simulation.views import Cluster, Gateway, Node


@dataclass(frozen=True, slots=True)
class Wait:
    """Wait, and be asked again after `ms` at the latest. It replaces the timer of an earlier `Wait`."""

    ms: float

    def __post_init__(self) -> None:
        if not 0 <= self.ms < math.inf:
            raise ValueError(f"Wait needs a finite time of 0 ms or more, not {self.ms!r}")


Pick = tuple[Task, Cluster] | tuple[Task, Node] | Wait | None


class Policy:
    """Decides where tasks go. One object serves one run; its constructor takes the scenario's `params`."""

    rng: np.random.Generator
    """The policy's own seeded generator."""

    def pick_cluster(self, gateway: Gateway) -> Pick:
        """A `(task, cluster)` of `gateway.options()`, or None or a `Wait`. By default, the first option."""
        return gateway.first_option()

    def pick_node(self, cluster: Cluster) -> Pick:
        """A `(task, node)` of `cluster.options()`, or None or a `Wait`. By default, the first option."""
        return cluster.first_option()

    def task_finished(self, task: FinishedTask) -> None:
        """Called when a task is done, before any policy is asked at that instant."""

    @classmethod
    def pick_batch(cls, asks: Sequence[tuple[Self, Gateway | Cluster]]) -> Sequence[Pick]:
        """One pick for each of several runs. Override it to share a costly call, such as a network's, among them.

        Each pick must be what the run would get alone. Some asks, but not all, may be answered `NotImplemented`:
        they come again in the next batch.
        """
        return [
            policy.pick_cluster(place) if isinstance(place, Gateway) else policy.pick_node(place)
            for policy, place in asks
        ]

    @classmethod
    def input_files(cls, params: dict[str, Any]) -> Sequence[Path]:
        """Check the files that the policy reads with these `params`, and list any that `params` does not name.

        Results record their hashes. Raise `InputError` if one is unusable.
        """
        return []
