"""One way to hand out work, whether it is done in this process, in local processes or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from numbers import Integral
from typing import Any, TypeVar

from edgesim.errors import InputError

Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Shared:
    """Stands for an object that was given to `Workers.share`."""

    number: int


class Workers:
    """Does the work in this process. Subclasses send it elsewhere."""

    shares_disk = True
    shares_memory = True

    def __init__(self) -> None:
        self._shared: dict[Shared, Any] = {}
        self._numbers = count()

    def share(self, value: object) -> Shared:
        """Send `value` once. Items that hold the handle, in their top-level tuple, get the value in its place."""
        handle = Shared(next(self._numbers))
        self._shared[handle] = self._prepare(value)
        return handle

    def map_unordered(self, function: Callable[[Any], Result], items: Iterable[Any]) -> Iterator[tuple[int, Result]]:
        """Yield `(position, function(item))` as each is ready. Items start in order, and are drawn as needed."""
        for index, item in enumerate(items):
            yield index, function(fill_in(item, self._shared))

    def close(self) -> None:
        """Stop all work."""

    def _prepare(self, value: object) -> object:
        return value


def handles_in(item: object) -> list[Shared]:
    return [part for part in item if isinstance(part, Shared)] if type(item) is tuple else []


def fill_in(item: Any, values: Mapping[Shared, Any]) -> Any:
    if not handles_in(item):
        return item
    return tuple(values[part] if isinstance(part, Shared) else part for part in item)


def check_jobs(jobs: int | None) -> None:
    if jobs is not None and (not isinstance(jobs, Integral) or jobs < 1):
        raise InputError(f"jobs: found {jobs!r}, expected a whole number of 1 or more.")


def job_count(jobs: int | None) -> int:
    """`jobs`, checked, or the number of cores that this process may use."""
    check_jobs(jobs)
    if jobs is None:
        from loky import cpu_count

        return int(cpu_count())
    return int(jobs)


@contextmanager
def open_workers(jobs: int | None = None, scheduler: Any = None) -> Iterator[Workers]:
    """`jobs` local workers, or those of `scheduler`: a Dask scheduler's address or a `distributed.Client`."""
    workers = Workers()
    if scheduler is not None:
        try:
            from edgesim.running.dask_workers import DaskWorkers
        except ModuleNotFoundError:
            raise InputError.missing_extra("Running on a Dask cluster", "dask") from None
        workers = DaskWorkers(scheduler)
    elif job_count(jobs) > 1:
        from edgesim.running.local_workers import LocalWorkers

        workers = LocalWorkers(job_count(jobs))
    try:
        yield workers
    finally:
        workers.close()
