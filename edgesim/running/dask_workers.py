"""The workers of a Dask cluster, which need edgesim installed and share no disk with this machine."""

import logging
import pickle
import uuid
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from itertools import islice
from typing import Any

from distributed import Client, Future, KilledWorker, as_completed

from edgesim.errors import InputError, RunError
from edgesim.running.pickling import pack
from edgesim.running.versions import code_sha256
from edgesim.running.workers import Result, Workers, fill_in, handles_in

_CONNECT_SECONDS = 10


class DaskWorkers(Workers):
    shares_disk = False
    shares_memory = False

    def __init__(self, scheduler: object) -> None:
        super().__init__()
        self._owns_client = not isinstance(scheduler, Client)
        self._client = scheduler if isinstance(scheduler, Client) else _connect(scheduler)
        self._running: dict[Future[Any], int] = {}

    def map_unordered(self, function: Callable[[Any], Result], items: Iterable[Any]) -> Iterator[tuple[int, Result]]:
        if not self._client.nthreads():
            logging.getLogger("edgesim").warning("The Dask cluster has no workers yet. Waiting for one to join.")
        waiting = enumerate(items)
        finished = as_completed(loop=self._client.loop, with_results=False)
        try:
            while True:
                # Enough to keep every worker busy, and to show an adaptive cluster that more are wanted.
                room = 2 * sum(self._client.nthreads().values()) + 16 - len(self._running)
                for index, item in islice(waiting, max(room, 0)):
                    shared = [self._shared[handle] for handle in handles_in(item)]
                    future = self._submit(_call, (function, item), *shared, priority=-index)
                    self._running[future] = index
                    finished.add(future)
                if not self._running:
                    return
                for future in sorted(finished.next_batch(), key=lambda one: one.status != "finished"):
                    yield self._running.pop(future), future.result()
                    future.release()
        except KilledWorker as error:
            raise RunError(
                "One batch has brought down several Dask workers in turn: it crashes, or needs more memory."
            ) from error
        except (CancelledError, OSError) as error:
            raise RunError(f"The Dask cluster was lost, or failed: {error}") from error
        except ImportError as error:
            raise RunError(f"A Dask worker lacks a package ({error}). Install there what is installed here.") from error

    def close(self) -> None:
        if self._owns_client:
            self._client.close()
        elif self._client.status == "running":
            self._client.cancel([*self._running, *self._shared.values()])

    def _prepare(self, value: object) -> object:
        # A task, since the scheduler can run that again for a lost worker; scattered data would be gone.
        return self._submit(_unpack, value)

    def _submit(self, call: Callable[..., Any], value: object, *shared: object, priority: int = 0) -> Future[Any]:
        packed = pack(value)
        key = f"edgesim{call.__name__}-{uuid.uuid4().hex}"
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            future: Future[Any] = self._client.submit(call, code_sha256(), packed, *shared, key=key, priority=priority)
        return future


def _connect(address: object) -> Client:
    if not isinstance(address, str) or not address.strip():
        raise InputError(f"scheduler: found {address!r}, expected an address such as tcp://host:8786, or a Client.")
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address} ({error}). Give the address that `dask scheduler` prints."
        ) from None


def _unpack(senders_code: str, packed: bytes) -> Any:
    if senders_code != code_sha256():
        raise RunError("A Dask worker has another version of edgesim. Install this one there, and restart it.")
    return pickle.loads(packed)


def _call(senders_code: str, packed: bytes, *shared: object) -> Any:
    function, item = _unpack(senders_code, packed)
    return function(fill_in(item, dict(zip(handles_in(item), shared, strict=True))))
