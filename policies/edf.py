"""Earliest deadline first."""

import heapq
import math
from collections.abc import Iterator, Sequence

from edgesim import Cluster, Gateway, Task

from .drafting import Drafting
from .drafts import Booking, Draft, Request

WINDOW = 32
LOOKED_AT = 128
"""From each end of a long queue. Under overload, only the newest can still be in time."""


class EarliestDeadlineFirst(Drafting):
    """The task that is due first chooses first, and takes the cheapest place where it ends in time.

    Tasks that have no deadline, or can no longer meet it, choose last, so that one miss does not cause the next.
    """

    def due_ms(self, task: Task) -> float:
        return math.inf if task.deadline_ms is None else task.arrival_ms + task.deadline_ms

    def window(self, queue: Sequence[Task], now_ms: float) -> Sequence[Task]:
        if len(queue) <= WINDOW:
            return queue
        ends = [*queue[:LOOKED_AT], *queue[max(LOOKED_AT, len(queue) - LOOKED_AT) :]]
        return heapq.nsmallest(WINDOW, ends, key=lambda task: due if (due := self.due_ms(task)) >= now_ms else math.inf)

    def schedule(self, requests: list[Request], draft: Draft, where: Gateway | Cluster) -> Iterator[Booking]:
        last = []
        for task, places in sorted(requests, key=lambda request: self.due_ms(request.task)):
            if task.deadline_ms is None or (booking := draft.cheapest(task, places, self.due_ms(task))).late:
                last.append(Request(task, places))
            else:
                yield draft.book(booking)
        for task, places in sorted(last, key=lambda request: request.task.mcycles):
            yield draft.book(draft.cheapest(task, places, self.due_ms(task)))
