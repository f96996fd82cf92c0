"""Queues of tasks. A short one is a plain list."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator

from edgesim.simulation.task import Task

LONGEST_LIST = 64


class LongQueue:
    """Acts as the list does, but finding and removing a task take no longer as it grows."""

    def __init__(self, shape_of: Callable[[Task], Hashable]) -> None:
        self._tasks: OrderedDict[Task, None] = OrderedDict()
        self.heads = Heads(shape_of)

    def append(self, task: Task) -> None:
        self._tasks[task] = None
        self.heads.add(task)

    def remove(self, task: Task) -> None:
        del self._tasks[task]
        self.heads.remove(task)

    def __contains__(self, task: object) -> bool:
        return isinstance(task, Task) and task in self._tasks

    def __iter__(self) -> Iterator[Task]:
        return iter(self._tasks)

    def __len__(self) -> int:
        return len(self._tasks)


class Heads:
    """The first task of each shape, in queue order. If it has no option, neither has any of that shape."""

    def __init__(self, shape_of: Callable[[Task], Hashable]) -> None:
        self._shape_of = shape_of
        self._turns_by_shape: dict[Hashable, OrderedDict[Task, int]] = {}
        self._head_by_turn: dict[int, Task] = {}
        self._turn = 0

    def add(self, task: Task) -> None:
        self._turn += 1
        turns = self._turns_by_shape.setdefault(self._shape_of(task), OrderedDict())
        if not turns:
            self._head_by_turn[self._turn] = task
        turns[task] = self._turn

    def remove(self, task: Task) -> None:
        shape = self._shape_of(task)
        turns = self._turns_by_shape[shape]
        self._head_by_turn.pop(turns.pop(task), None)
        if turns:
            head, turn = next(iter(turns.items()))
            self._head_by_turn[turn] = head
        else:
            del self._turns_by_shape[shape]

    def __iter__(self) -> Iterator[Task]:
        return map(self._head_by_turn.__getitem__, sorted(self._head_by_turn))


Queue = list[Task] | LongQueue


def new_queue(size: int | None, shape_of: Callable[[Task], Hashable]) -> tuple[Queue, Iterable[Task]]:
    """A queue, and the part of it to search for the first task with an option."""
    if size is not None and size <= LONGEST_LIST:
        tasks: list[Task] = []
        return tasks, tasks
    queue = LongQueue(shape_of)
    return queue, queue.heads
