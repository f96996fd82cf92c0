"""Between the views and an agent: a decision as an observation and a mask, and an action as a pick."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Sequence
from itertools import islice
from math import log1p
from operator import index
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from edgesim.errors import InputError
from edgesim.simulation.policy import Pick
from edgesim.simulation.task import Task
from edgesim.simulation.views import Cluster, Gateway, Node

Place = TypeVar("Place", Gateway, Cluster)
Observation = NDArray[np.float32]

TASK_FEATURES = ("waited", "time_left", "has_deadline", "best_time", "cpu", "memory", "disk")
MOST_SLOTS = 32
"""The default where a queue is longer, or has no limit."""
MOST_REMEMBERED = 4096


class Encoder(ABC, Generic[Place]):
    """Serves one run. `observe` shows a decision, and the other methods refer to the one last shown.

    A slot holds a task that has an option, in queue order. A target is a cluster or a node. Action
    `slot * targets + target` picks that pair, and the last action waits. Times are shown as log(1 + ms).
    """

    PLACE_FEATURES: ClassVar[tuple[str, ...]]
    TARGET_FEATURES: ClassVar[tuple[str, ...]]

    def __init__(self, gateway: Gateway, queue_size: float, targets: int, slots: int | None) -> None:
        if slots is not None and not (isinstance(slots, int | np.integer) and slots >= 1):
            raise InputError(f"slots: found {slots!r}, expected how many tasks to show, 1 or more.")
        self.slots, self.targets = int(slots or min(queue_size, MOST_SLOTS)), targets
        self.wait = self.slots * targets
        per_slot = len(TASK_FEATURES) + 2 * targets
        self.size = len(self.PLACE_FEATURES) + targets * len(self.TARGET_FEATURES) + self.slots * per_slot
        nodes = [node for cluster in gateway.clusters for node in cluster.nodes]
        self.most_cpu: float = max(node.cpu for node in nodes) or 1.0
        self.most_memory_gb: float = max(node.memory_gb for node in nodes) or 1.0
        self.most_disk_gb: float = max(node.disk_gb for node in nodes) or 1.0
        self.top_speed_ghz = max(node.speed_ghz for node in nodes)
        self.tasks: list[Task] = []
        self.mask = bytearray(self.wait + 1)
        self._constants: dict[tuple[int, Place], array[float]] = {}
        self._flags: dict[tuple[Any, ...], tuple[bytes, array[float]]] = {}

    @abstractmethod
    def targets_of(self, place: Place) -> Sequence[Cluster | Node]: ...

    @abstractmethod
    def describe(self, place: Place, first: Task) -> list[float]:
        """`PLACE_FEATURES`, then `TARGET_FEATURES` for each target."""

    @abstractmethod
    def unhindered_ms(self, place: Place, task: Task) -> list[float | None]:
        """For each target, the time from a pick to the finish with nothing in the way; None if it never could."""

    def observe(self, place: Place) -> Observation:
        shown: list[tuple[Task, Any]] = list(islice(place.options_by_task(), self.slots))
        values, now_ms, mask = array("f", self.describe(place, shown[0][0])), place.now_ms, bytearray()
        for task, targets in shown:
            waited_ms, deadline_ms = now_ms - task.arrival_ms, task.deadline_ms
            values.append(log1p(waited_ms))
            values.append(log1p(deadline_ms - waited_ms) if deadline_ms and deadline_ms > waited_ms else 0.0)
            values += self._constants.get((task.id, place)) or self._find_constants(place, task)
            as_bytes, as_floats = self._flags.get(tuple(targets)) or self._find_flags(targets)
            values += as_floats
            mask += as_bytes
        values.frombytes(bytes(values.itemsize * (self.size - len(values))))
        self.mask = mask.ljust(self.wait, b"\0")
        self.mask.append(place.is_active)
        self.tasks = [task for task, _ in shown]
        return np.frombuffer(values, np.float32)

    def _find_constants(self, place: Place, task: Task) -> "array[float]":
        times_ms = self.unhindered_ms(place, task)
        best_ms = min([time_ms for time_ms in times_ms if time_ms is not None])
        cpu, memory, disk = (
            task.cpu / self.most_cpu,
            task.memory_gb / self.most_memory_gb,
            task.disk_gb / self.most_disk_gb,
        )
        constants = array("f", (task.deadline_ms is not None, log1p(best_ms), cpu, memory, disk))
        constants.fromlist([0.0 if time_ms is None else log1p(time_ms - best_ms) for time_ms in times_ms])
        if len(self._constants) >= MOST_REMEMBERED:
            self._constants.clear()
        self._constants[task.id, place] = constants
        return constants

    def _find_flags(self, targets: Sequence[Cluster | Node]) -> tuple[bytes, "array[float]"]:
        flags = [0] * self.targets
        for target in targets:
            flags[target.index] = 1
        if len(self._flags) >= MOST_REMEMBERED:
            self._flags.clear()
        self._flags[tuple(targets)] = found = bytes(flags), array("f", flags)
        return found

    def pick_for(self, place: Place, action: Any) -> Pick:
        """A masked action counts as a wait or, where that could stall the run, as the first option."""
        action = index(action)
        if not 0 <= action <= self.wait:
            raise ValueError(f"an action is a whole number from 0 to {self.wait}, not {action!r}")
        slot, target = divmod(action, self.targets)
        if slot < self.slots and self.mask[action]:
            return self.tasks[slot], self.targets_of(place)[target]
        return None if self.mask[self.wait] else place.first_option()

    def action_for(self, pick: Pick) -> int:
        if not isinstance(pick, tuple | list):
            return self.wait
        task, target = pick
        if task not in self.tasks:
            raise ValueError(
                f"task {task.task} is not among the {self.slots} with an option that are shown. Raise slots."
            )
        return self.tasks.index(task) * self.targets + target.index
