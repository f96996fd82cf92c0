"""Worker processes on this machine. loky starts them without importing the user's script again."""

import contextlib
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from types import ModuleType
from typing import Any

from loky import BrokenProcessPool, ProcessPoolExecutor

from edgesim.errors import RunError
from edgesim.running.pickling import UnsendableError, pack
from edgesim.running.workers import Result, Shared, Workers, fill_in, handles_in

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS"),
    "1",
)
# loky would take an import of TensorFlow, or one large run, for a leak, and restart the worker with a warning.
_ENVIRONMENT = _ONE_THREAD | {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}

# In a worker: what was shared, as it arrived and once it has been used.
_packed: dict[Shared, bytes] = {}
_unpacked: dict[Shared, Any] = {}


class LocalWorkers(Workers):
    """What is shared before the first map travels as each worker starts; anything later, with its items."""

    shares_memory = False

    def __init__(self, jobs: int) -> None:
        super().__init__()
        self._jobs = jobs
        self._pool: Any = None
        self._lifeline = multiprocessing.Pipe(duplex=False)

    def map_unordered(self, function: Callable[[Any], Result], items: Iterable[Any]) -> Iterator[tuple[int, Result]]:
        if self._pool is None:
            self._pool = ProcessPoolExecutor(
                self._jobs, initializer=_start_worker, initargs=(self._lifeline[0], self._shared), env=_ENVIRONMENT
            )
            self._shared = {}
        waiting = enumerate(items)
        running: dict[Future[Result], int] = {}
        try:
            while True:
                for index, item in islice(waiting, 2 * self._jobs - len(running)):
                    late = {handle: self._shared[handle] for handle in handles_in(item) if handle in self._shared}
                    with _ctrl_c_held_back():
                        running[self._pool.submit(_call, self._prepare((function, item)), late)] = index
                if not running:
                    return
                done, _ = wait(running, return_when=FIRST_COMPLETED)
                for future in sorted(done, key=lambda one: (one.exception() is not None, running[one])):
                    yield running.pop(future), future.result()
        except BrokenProcessPool as error:
            raise RunError(
                "A worker process died: it was killed, crashed, or ran out of memory (fewer --jobs need less)."
            ) from error

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=True)
        for end in self._lifeline:
            end.close()

    def _prepare(self, value: object) -> bytes:
        try:
            return pack(value)  # The code as it was imported here, even if its file has been edited since.
        except UnsendableError:
            return pack(value, _cannot_be_imported)


@contextlib.contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A worker that starts meanwhile inherits this, and so prints no traceback before it can ignore the signal."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # Starting it would let the signal through again.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _cannot_be_imported(module: ModuleType) -> bool:
    package = module.__name__.partition(".")[0]
    return not any(finder.find_spec(package, None) for finder in sys.meta_path)


def _start_worker(lifeline: Connection, shared: dict[Shared, bytes]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which stops its workers.
    threading.Thread(target=_exit_with_parent, args=(lifeline,), daemon=True).start()
    _packed.update(shared)
    shared.clear()


def _exit_with_parent(lifeline: Connection) -> None:
    """Nothing is ever sent, so this returns when the parent's end closes, as it does even after `kill -9`."""
    with contextlib.suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(1)


def _call(packed: bytes, late: dict[Shared, bytes]) -> Any:
    function, item = pickle.loads(packed)
    for handle in handles_in(item):
        if handle in _packed:
            _unpacked[handle] = pickle.loads(_packed.pop(handle))
    return function(fill_in(item, _unpacked | {handle: pickle.loads(value) for handle, value in late.items()}))
