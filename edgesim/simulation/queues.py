"""Queues of tasks. A short one is a plain list."""

from collections import OrderedDict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import count, takewhile

from edgesim.simulation.task import Task

LONGEST_LIST = 64
Turns = OrderedDict[Task, int]
"""Tasks in queue order, each with a number that grows along the queue."""


class LongQueue:
    """Acts as the list does, but finding and removing a task take no longer as it grows."""

    def __init__(self, shape_of: Callable[[Task], Hashable], by_age: bool) -> None:
        self._tasks: Turns = OrderedDict()
        self._turns = None if by_age else count()
        self.heads = Heads(shape_of)

    def append(self, task: Task) -> None:
        turn = task.id if self._turns is None else next(self._turns)
        _put(self._tasks, task, turn)
        self.heads.add(task, turn)

    def remove(self, task: Task) -> None:
        del self._tasks[task]
        self.heads.remove(task)

    def __contains__(self, task: Task) -> bool:
        return task in self._tasks

    def __iter__(self) -> Iterator[Task]:
        return iter(self._tasks)

    def __len__(self) -> int:
        return len(self._tasks)


class Heads:
    """The first task of each shape, in queue order. If it has no option, neither has any of that shape."""

    def __init__(self, shape_of: Callable[[Task], Hashable]) -> None:
        self._shape_of = shape_of
        self._by_shape: dict[Hashable, Turns] = {}
        self._head_by_turn: dict[int, Task] = {}

    def add(self, task: Task, turn: int) -> None:
        shape = self._shape_of(task)
        alike = self._by_shape.get(shape)
        if alike is None:
            alike = self._by_shape[shape] = OrderedDict()
        head_turn = next(iter(alike.values()), turn)
        if turn <= head_turn:
            self._head_by_turn.pop(head_turn, None)
            self._head_by_turn[turn] = task
        _put(alike, task, turn)

    def remove(self, task: Task) -> None:
        shape = self._shape_of(task)
        alike = self._by_shape[shape]
        self._head_by_turn.pop(alike.pop(task), None)
        if alike:
            head, turn = next(iter(alike.items()))
            self._head_by_turn[turn] = head
        else:
            del self._by_shape[shape]

    def __iter__(self) -> Iterator[Task]:
        return map(self._head_by_turn.__getitem__, sorted(self._head_by_turn))


def _put(tasks: Turns, task: Task, turn: int) -> None:
    is_last = turn >= next(reversed(tasks.values()), turn)
    tasks[task] = turn
    if not is_last:  # a lost task that returns, so few are ahead of it
        ahead = list(takewhile(lambda other: tasks[other] < turn, tasks))
        for other in (task, *reversed(ahead)):
            tasks.move_to_end(other, last=False)


Queue = list[Task] | LongQueue


def new_queue(
    size: int | None, shape_of: Callable[[Task], Hashable], by_age: bool = False
) -> tuple[Queue, Iterable[Task]]:
    """A queue, and the part of it to search for the first task with an option."""
    if size is not None and size <= LONGEST_LIST:
        tasks: list[Task] = []
        return tasks, tasks
    queue = LongQueue(shape_of, by_age)
    return queue, queue.heads


def insert_by_age(queue: Queue | deque[Task], task: Task) -> None:
    if isinstance(queue, LongQueue) or not queue or task > queue[-1]:
        queue.append(task)
    else:
        queue.insert(next(place for place, other in enumerate(queue) if other > task), task)
