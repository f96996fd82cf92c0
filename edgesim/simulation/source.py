"""The source and the backlog: how tasks get into the global queue."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from typing import TYPE_CHECKING

import numpy as np

from edgesim.simulation.clock import ARRIVAL, Alarm, Mailbox, Process
from edgesim.simulation.outcome import DROPPED, REJECTED, Recorder
from edgesim.simulation.queues import insert_by_age
from edgesim.simulation.task import Task

if TYPE_CHECKING:
    from edgesim.simulation.gateway import LiveGateway


class Source:
    def __init__(self, gateway: "LiveGateway", recorder: Recorder, tasks: Iterator[Task]) -> None:
        clock, outcome = gateway.clock, recorder.outcome
        queues = outcome.scenario.queues
        self.clock, self.gateway, self._recorder = clock, gateway, recorder
        self.backlog: deque[Task] = deque()
        self._backlog_size = math.inf if queues.backlog is None else queues.backlog
        self._returned: list[Task] = []
        self._in_order = True
        """Until a lost task returns, whatever joins a queue is the youngest there."""
        self._first_in_line: Task | None = None
        self._room = Mailbox(clock)
        self._rejected = np.flatnonzero(outcome.status == REJECTED)
        self.process = clock.process(self._arrivals(tasks, drops=queues.overflow == "drop"))

    def _arrivals(self, tasks: Iterator[Task], drops: bool) -> Process:
        """While there is no room it stands still, so the tasks waiting behind the first cost nothing."""
        clock, gateway = self.clock, self.gateway
        queue, queue_size = gateway.queue, gateway.queue_size
        alarm = Alarm(clock, ARRIVAL)
        for task in tasks:
            arrival_ms = task.arrival_ms
            if arrival_ms > clock._now:
                yield alarm.at(arrival_ms)
                if len(queue) < queue_size:
                    queue.append(task)
                    gateway.due = True
                    continue
            if self._is_full():
                if drops:
                    self._drop(task)
                    continue
                self._first_in_line = task
                yield self._room
                self._first_in_line = None
            self._admit(task)

    def _is_full(self) -> bool:
        return len(self.backlog) >= self._backlog_size and len(self.gateway.queue) >= self.gateway.queue_size

    def _admit(self, task: Task) -> None:
        self._recorder.admitted_ms[task.id] = self.clock._now
        if len(self.gateway.queue) < self.gateway.queue_size:
            self._enqueue(task)
        elif self._in_order:
            self.backlog.append(task)
        else:
            insert_by_age(self.backlog, task)

    def _enqueue(self, task: Task) -> None:
        gateway = self.gateway
        self._recorder.queued_ms[task.id] = self.clock._now
        gateway.due = True
        if self._in_order:
            gateway.queue.append(task)
        else:
            insert_by_age(gateway.queue, task)

    def _drop(self, task: Task) -> None:
        outcome = self._recorder.outcome
        outcome.status[task.id] = DROPPED
        outcome.lost_tasks += 1
        outcome.attempts[task.id] = 0
        outcome.admitted_ms[task.id] = outcome.queued_ms[task.id] = math.nan

    def move_up(self) -> None:
        """A task has left a full global queue."""
        if self.backlog:
            self._enqueue(self.backlog.popleft())
        if self._returned:
            self._admit(heappop(self._returned))
        elif self._first_in_line:
            self._room.deliver(None)

    def take_back(self, lost: Iterable[Task]) -> None:
        for task in lost:
            heappush(self._returned, task)
            self._in_order = False
        while self._returned and not self._is_full():
            self._admit(heappop(self._returned))

    @property
    def size(self) -> int:
        if self._first_in_line is None:
            return len(self._returned)
        first = self._first_in_line.id
        end = int(self._recorder.outcome.tasks.arrival_ms.searchsorted(self.clock._now, side="right"))
        rejected = self._rejected.searchsorted(end) - self._rejected.searchsorted(first) if len(self._rejected) else 0
        return len(self._returned) + end - first - int(rejected)
