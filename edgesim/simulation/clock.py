"""SimPy's environment and events, extended to absolute times.

A timeout takes a delay, and `now + (time - now)` is not always `time`. The model needs exact instants.
"""

from collections.abc import Generator
from heapq import heappush
from typing import TYPE_CHECKING, Any

import simpy

from edgesim.simulation.task import Task

if TYPE_CHECKING:
    from edgesim.simulation.node import LiveNode

Process = Generator[simpy.Event, Any, None]

# The order within an instant: finishes and landings, then nodes going down or up, then arrivals.
TASK_EVENT, NODE_CHANGE, ARRIVAL = 1, 2, 3


class TaskEvent:
    """A landing or a finish. There are two for each task, so it has only what SimPy's `step` reads of an event."""

    __slots__ = ("callbacks", "node", "share", "task", "time_ms")
    _ok = True
    callbacks: list[Any]
    task: Task
    time_ms: float
    node: "LiveNode"
    """Only a finish has this, and `share`."""
    share: float
    """What the task adds to its cluster's utilisation."""


class Mailbox(simpy.Event):
    """A process waits on it again and again, and is resumed at once, without a trip through the heap."""

    _ok = True

    def deliver(self, message: object) -> None:
        self._value = message
        self.callbacks.pop()(self)


class Alarm(simpy.Event):
    """A timeout at an absolute time, which can be set again once it has rung."""

    _ok = True
    _value = None

    def __init__(self, clock: "Clock", priority: int = TASK_EVENT) -> None:
        self.env: Clock = clock
        self.priority = priority

    def at(self, time_ms: float) -> "Alarm":
        self.callbacks = []
        clock = self.env
        heappush(clock.heap, (time_ms, self.priority, next(clock.order), self))
        return self


class Clock(simpy.Environment):
    def __init__(self, start_ms: float) -> None:
        super().__init__(start_ms)
        self.heap: list[Any] = self._queue
        self.order = self._eid

    def call_at(self, time_ms: float, callbacks: list[Any], task: Task) -> TaskEvent:
        event = TaskEvent()
        event.callbacks = callbacks
        event.task = task
        event.time_ms = time_ms
        heappush(self.heap, (time_ms, TASK_EVENT, next(self.order), event))
        return event

    def pending_task_event(self) -> TaskEvent | None:
        """Some landing or finish that is still to come, and one of the later ones."""
        return next((event for *_, event in reversed(self.heap) if type(event) is TaskEvent and event.callbacks), None)
