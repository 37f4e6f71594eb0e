"""A sweep's folder. Each point is on disk as it finishes, under the digest of what decides it."""

import contextlib
import hashlib
import json
import shutil
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

from filelock import FileLock, Timeout

from .._base import atomic, output
from ..errors import UsageError
from . import reading
from .points import Method, Point
from .results import FILES, FORMAT

_POINTS, _LOGS, _LOCK = "points", "logs", ".kemflow-sweep.lock"


@contextlib.contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """One sweep at a time. The lock goes with its process, however that ends."""
    output.require_writable(folder, FILES)
    lock = FileLock(folder / _LOCK)
    with output.writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise UsageError(f"another sweep is writing to {folder}") from None
    try:
        for leftover in folder.rglob(".partial-*/"):  # of a sweep that was killed
            shutil.rmtree(leftover, ignore_errors=True)
        yield
    finally:
        lock.release()


class Store:
    def __init__(self, folder: Path, method: Method, tools: dict[str, str]) -> None:
        self._folder, self._method = folder, method
        self._prefix = digest(method.identity, tools)

    def points(self) -> list[Point]:
        """Those of this method and these tools, oldest first. A damaged one is measured again."""
        found = []
        for path in (self._folder / _POINTS).glob(f"{self._prefix}-*.json"):
            with contextlib.suppress(UsageError, OSError):
                found.append((path.stat().st_mtime_ns, reading.point_file(path, self._method)))
        return [point for _, point in sorted(found, key=lambda pair: pair[0])]

    def save(self, point: Point, log: str) -> Point:
        name = f"{self._prefix}-{digest(point.knobs)}"
        point = replace(point, log=f"{_LOGS}/{name}.log")
        record = json.dumps({"format": FORMAT, "point": asdict(point)}, indent=1)
        with output.writing(self._folder):
            _write_whole(self._folder / point.log, log)
            _write_whole(self._folder / _POINTS / f"{name}.json", record)
        return point


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]


def _write_whole(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    atomic.replace(path, text.encode(errors="replace"))
