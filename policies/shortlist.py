"""Which queued tasks a rule considers, so that a pick costs no more as a queue grows."""

from collections.abc import Callable, Sequence
from itertools import islice
from operator import attrgetter

from edgesim import Task

MOST_TASKS = 32
_mcycles = attrgetter("mcycles")


def oldest(queue: Sequence[Task], targets_for: Callable[[Task], object], most: int = MOST_TASKS) -> Sequence[Task]:
    """The first tasks that have an option. A policy is only asked when one has."""
    return queue if len(queue) == 1 else list(islice(filter(targets_for, queue), most))


def smallest_first(
    queue: Sequence[Task], targets_for: Callable[[Task], object], most: int = MOST_TASKS
) -> Sequence[Task]:
    return queue if len(queue) == 1 else sorted(oldest(queue, targets_for, most), key=_mcycles)
