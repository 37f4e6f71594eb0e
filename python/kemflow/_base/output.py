"""Writes a folder of results whole, or not at all."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import UsageError
from . import atomic

_INDEX = ".kemflow-files"
_INDEX_HEADING = "kemflow file list 1"


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"cannot write to {folder}: {error.strerror}") from None


def require_writable(folder: Path, names: Iterable[str] = ()) -> None:
    """Fails before a long build, for the reasons that are plain already."""
    with writing(folder):
        with suppress(FileNotFoundError, NotADirectoryError):
            folder.stat()  # unlike the tests below, it fails for a name that is too long
        places = (folder, *folder.absolute().parents)
        existing = next(path for path in places if os.path.lexists(path))
        if not existing.is_dir() or not os.access(existing, os.W_OK):
            raise UsageError(f"cannot write to {folder}: {existing} is not a writable folder")
        taken = sorted(n for n in set(names) - _written(folder) if os.path.lexists(folder / n))
    if taken:
        raise UsageError(
            f"{folder / taken[0]} exists and kemflow did not write it, or the folder is a copy "
            f"without the hidden {_INDEX}; move away {', '.join(taken)}, or name another folder"
        )


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replaces what an earlier call wrote there. Any other file is kept, and never overwritten."""
    with writing(folder):
        require_writable(folder, files)
        earlier = _written(folder)
        for name in (_INDEX, *files):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        # The first index lists both sets, so a call that is killed can be repeated.
        both = {_INDEX: _index({*earlier, *files}), **files}
        atomic.write([atomic.File(folder / name, both[name]) for name in both], overwrite=True)
        for stale in earlier - files.keys():
            (folder / stale).unlink(missing_ok=True)
        atomic.replace(folder / _INDEX, _index(set(files)))


def _index(names: set[str]) -> bytes:
    return "".join(f"{line}\n" for line in [_INDEX_HEADING, *sorted(names)]).encode()


def _written(folder: Path) -> set[str]:
    if not (folder / _INDEX).is_file():
        return set()
    names = (folder / _INDEX).read_text("utf-8", errors="replace").splitlines()[1:]
    return {name for name in names if folder.resolve() in (folder / name).resolve().parents}
