"""Handing a plan's batches to workers, or doing them here when starting workers would cost more than it saves."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from time import perf_counter
from typing import Any

from edgesim.running.batches import do_job, job_for
from edgesim.running.pickling import UnsendableError
from edgesim.running.plan import Batch, Plan
from edgesim.running.records import Record
from edgesim.running.workers import Workers, job_count, open_workers

Keep = Callable[[Iterator[Record]], Any]

_FEW_TASKS = 300_000
_COST_OF_A_BATCHED_PICK = 10
_SECONDS_TO_JUDGE = 0.3
_SECONDS_WORTH_SHARING = 3.0


class Dispatcher(ExitStack):
    """Connects and packs at once, so that a wrong address or an unsendable class is found before anything moves."""

    def __init__(self, plan: Plan, jobs: int | None, scheduler: object) -> None:
        super().__init__()
        self._plan, self._jobs, self._scheduler = plan, jobs, scheduler
        self._may_start_workers = jobs is None and scheduler is None

    def __enter__(self) -> "Dispatcher":
        try:
            self._hire(1 if self._may_start_workers else self._jobs, len(self._plan.batches))
        except BaseException:
            self.close()
            raise
        return self

    def finish(self, batches: Sequence[Batch], keep: Callable[[Batch, Workers], Keep]) -> Iterator[tuple[Batch, Any]]:
        """Yield each batch, as it ends, with what `keep(batch, workers)` made of its records."""
        waiting = deque(batches)
        if self._may_start_workers:
            yield from self._map(_while_it_looks_short(waiting), keep)
            if len(waiting) > 1:
                try:
                    self._hire(None, len(waiting))
                except UnsendableError:
                    self._hire(1, len(waiting))
        if waiting:
            yield from self._map(waiting, keep)

    def _hire(self, jobs: int | None, batches: int) -> None:
        self._workers: Workers = self.enter_context(open_workers(min(job_count(jobs), batches), self._scheduler))
        if not self._workers.shares_disk:
            self._plan.kit.copy_files()
        self._kit = self._workers.share(self._plan.kit)
        self._traces = {key: self._workers.share(trace) for key, trace in self._plan.traces.items()}

    def _map(self, batches: Iterable[Batch], keep: Callable[[Batch, Workers], Keep]) -> Iterator[tuple[Batch, Any]]:
        started: list[Batch] = []

        def items() -> Iterator[tuple[Any, ...]]:
            for batch in batches:
                started.append(batch)
                job = job_for(self._plan, batch)
                yield keep(batch, self._workers), job, self._kit, *(self._traces[key] for key in job.trace_keys)

        for position, kept in self._workers.map_unordered(do_job, items()):
            yield started[position], kept


def _while_it_looks_short(waiting: deque[Batch]) -> Iterator[Batch]:
    """Take batches from a small study, until the time that they take shows that it is not small."""
    left, done, began = sum(map(_effort, waiting)), 0, perf_counter()
    if left > _FEW_TASKS:
        return
    while waiting:
        seconds = perf_counter() - began
        if done and seconds > _SECONDS_TO_JUDGE and seconds * left / done > _SECONDS_WORTH_SHARING:
            return
        effort = _effort(waiting[0])
        left, done = left - effort, done + effort
        yield waiting.popleft()


def _effort(batch: Batch) -> int:
    return batch.tasks * (_COST_OF_A_BATCHED_PICK if batch.together else 1)
