"""Writes a folder of results whole, or not at all."""

import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from .errors import UsageError

_INDEX = ".kemflow-files"
_INDEX_HEADING = "kemflow file list 1"


def require_writable(folder: Path, names: Iterable[str] = ()) -> None:
    """Fails before a long build, for the reasons that are plain already."""
    existing = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise UsageError(f"cannot write to {folder}: {existing} is not a writable folder")
    for name in set(names) - _written(folder):
        if os.path.lexists(folder / name):
            raise UsageError(f"{folder / name} exists and kemflow did not write it")


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replaces what an earlier call wrote there. Any other file is kept, and never overwritten."""
    try:
        require_writable(folder, files)
        earlier = _written(folder)
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".partial-") as staging:
            # The first index lists both sets, so an interrupted call can be repeated.
            steps = [
                (_INDEX, _index({*earlier, *files})),
                *files.items(),
                (_INDEX, _index(set(files))),
            ]
            for k, (_, data) in enumerate(steps):
                Path(staging, str(k)).write_bytes(data)
            for k, (name, _) in enumerate(steps):
                if k == len(steps) - 1:
                    for stale in earlier - files.keys():
                        (folder / stale).unlink(missing_ok=True)
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                Path(staging, str(k)).replace(folder / name)
    except OSError as error:
        raise UsageError(f"cannot write to {folder}: {error.strerror}") from None


def _index(names: set[str]) -> bytes:
    return "".join(f"{line}\n" for line in [_INDEX_HEADING, *sorted(names)]).encode()


def _written(folder: Path) -> set[str]:
    if not (folder / _INDEX).is_file():
        return set()
    names = (folder / _INDEX).read_text("utf-8", errors="replace").splitlines()[1:]
    return {name for name in names if folder.resolve() in (folder / name).resolve().parents}
