"""Where points run: on this machine's cores, or on a Dask cluster."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from .. import measuring
from ..points import Method, Point
from . import isolation
from .isolation import Job


class Pending(Protocol):
    def done(self) -> bool: ...
    def result(self) -> tuple[Point, str]: ...


class Pool(Protocol):
    def tool_versions(self, method: Method) -> dict[str, str]: ...
    def submit(self, job: Job) -> Pending: ...
    def close(self) -> None:
        """Stops the points that are running."""

    def slots(self) -> int:
        """How many points can run at once. Raises ToolError if none ever will."""


class LocalPool:
    def __init__(self, jobs: int | None) -> None:
        self._slots = jobs or _cores()
        self._threads = ThreadPoolExecutor(self._slots)  # each only watches a process
        self._closing = threading.Event()

    def tool_versions(self, method: Method) -> dict[str, str]:
        return measuring.tool_versions(method)

    def slots(self) -> int:
        return self._slots

    def submit(self, job: Job) -> Pending:
        return self._threads.submit(isolation.run, job, self._closing.is_set)

    def close(self) -> None:
        self._closing.set()
        self._threads.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
