"""Points on a Dask cluster. Jobs, points and logs travel as values, so no folder is shared."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterator
from concurrent import futures
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from types import ModuleType
from typing import TYPE_CHECKING, TypeVar

from ..._base import lazy
from ...errors import KemflowError, ToolError, UsageError
from .. import measuring
from ..points import Method, Point
from . import isolation
from .isolation import Job
from .pools import Pending

if TYPE_CHECKING:
    from distributed import Future

CONNECT_S = 20
PATIENCE_S = 600  # with no worker at all, or for one that other work keeps busy
_CENSUS_S = 1
_T = TypeVar("_T")


class ClusterPool:
    """The scheduler gives the point of a worker that dies to another."""

    def __init__(self, address: str, jobs: int | None) -> None:
        self._address, self._jobs = address, jobs
        self._threads, self._counted = 0, -float("inf")
        self._staffed = time.monotonic()
        try:
            connect = partial(_dask().Client, address, timeout=CONNECT_S, set_as_default=False)
            self._client = _within(2 * CONNECT_S, connect)
        except (ValueError, TypeError) as error:
            raise UsageError(f"cannot use {address} as a Dask scheduler: {error}") from None
        except (OSError, RuntimeError, asyncio.TimeoutError) as error:
            raise ToolError(f"cannot reach a Dask scheduler at {address}: {error}") from None

    def tool_versions(self, method: Method) -> dict[str, str]:
        """Of one worker. This machine needs no tools."""
        with self._talking():
            future = self._client.submit(measuring.tool_versions, method, pure=False)
            versions: dict[str, str] = future.result(timeout=PATIENCE_S)
        if versions["sources"] != measuring.sources_digest():
            raise ToolError("the cluster has other sources of kemflow than this machine")
        return versions

    def slots(self) -> int:
        now = time.monotonic()
        if self._client.status != "running":
            raise ToolError(f"the Dask scheduler at {self._address} is gone; a rerun resumes")
        if now - self._counted > _CENSUS_S:
            with self._talking():
                self._threads = sum(_within(PATIENCE_S, self._client.nthreads).values())
            self._counted = now
        if self._threads:
            self._staffed = now
        elif now - self._staffed > PATIENCE_S:
            raise ToolError(f"the cluster has had no worker for {PATIENCE_S} s; a rerun resumes")
        return self._jobs or max(self._threads, 1)

    def submit(self, job: Job) -> Pending:
        # Time for a second try after a worker's death, and for the points queued ahead.
        turns = 1 + -(-self.slots() // max(self._threads, 1))
        deadline = time.monotonic() + turns * job.timeout_s + PATIENCE_S
        with self._talking():
            return _Remote(job, self._client.submit(_on_worker, job, pure=False), deadline)

    def close(self) -> None:
        with suppress(Exception):  # the results stand, however the cluster takes its leave
            _within(CONNECT_S, self._client.close)

    @contextmanager
    def _talking(self) -> Iterator[None]:
        try:
            yield
        except KemflowError as error:
            raise ToolError(f"on the cluster, {error}") from None
        except (TimeoutError, asyncio.TimeoutError):  # which differ in Python 3.10
            raise ToolError(f"{self._address} gave no answer in {PATIENCE_S} s") from None
        except Exception as error:  # anything that a remote machine can raise
            raise ToolError(f"the Dask cluster at {self._address} failed: {error!r}") from None


@dataclass
class _Remote:
    job: Job
    future: "Future"
    deadline: float
    _outcome: tuple[Point, str] | None = None

    def done(self) -> bool:
        """Only once the result is here: until then it can die with its worker, and be redone."""
        if self._outcome is None and (self.future.done() or self._is_late()):
            self._outcome = self._fetch()
        return self._outcome is not None

    def result(self) -> tuple[Point, str]:
        assert self._outcome
        return self._outcome

    def _is_late(self) -> bool:
        return time.monotonic() > self.deadline

    def _fetch(self) -> tuple[Point, str] | None:
        try:
            answer: tuple[Point, str] = self.future.result(timeout=CONNECT_S)
        except futures.CancelledError:
            raise ToolError("the Dask scheduler has dropped the sweep; a rerun resumes") from None
        except _dask().KilledWorker:
            problem = "each worker that tried it died"
        except (TimeoutError, asyncio.TimeoutError):
            if not self._is_late():
                return None
            problem = "no worker gave its result in time"
        except Exception as error:  # a worker without kemflow, say
            problem = f"the worker could not run it: {error!r}"
        else:
            return answer
        return self.job.point(status="failed", problem=problem), f"{problem}\n"


def _dask() -> ModuleType:
    return lazy.load("distributed", extra="dask")


def _within(seconds: float, call: Callable[[], _T]) -> _T:
    """Dask waits for ever on a peer that takes a connection and then says nothing."""
    outcome: futures.Future[_T] = futures.Future()

    def attempt() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=attempt, daemon=True).start()
    if not futures.wait([outcome], seconds).done:
        raise TimeoutError(f"it gave no answer in {seconds:g} s")
    return outcome.result()


def _on_worker(job: Job) -> tuple[Point, str]:
    """Dask cannot stop a task that has begun, so the task watches for its own cancellation."""
    tasks, key = _dask().get_worker().state.tasks, _dask().worker.thread_state.key
    return isolation.run(job, lambda: key not in tasks or tasks[key].state == "cancelled")
