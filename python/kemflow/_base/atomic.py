"""Writes single files that belong together: all of them whole, or none."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import UsageError


@dataclass(frozen=True)
class File:
    path: Path
    data: bytes = field(repr=False)
    is_secret: bool = False


def require_writable(paths: Iterable[Path], overwrite: bool, inputs: Iterable[Path] = ()) -> None:
    """Fails before a long build, for the reasons that are plain already."""
    taken = {os.path.realpath(path): "an input" for path in inputs}
    for path in paths:
        with _naming(path):
            _require_place(path)
            if use := taken.get(os.path.realpath(path)):
                raise UsageError(f"cannot write {path}: it is also {use}")
            if path.exists() and not overwrite:
                raise _exists(path)
            taken[os.path.realpath(path)] = "the other output"


def write(files: Sequence[File], overwrite: bool = False) -> None:
    """After an error or a Ctrl-C, each path holds what it held before."""
    require_writable([file.path for file in files], overwrite)
    with ExitStack() as cleanup, ExitStack() as undo:
        stages = []
        for file in files:
            with _naming(file.path):
                stage = Path(tempfile.mkdtemp(dir=file.path.parent, prefix=".partial-"))
                cleanup.callback(shutil.rmtree, stage, ignore_errors=True)
                _create(stage / "new", file)
                stages.append(stage)
        for file, stage in zip(files, stages, strict=True):
            with _naming(file.path):
                if overwrite and file.path.exists():
                    _keep(file.path, stage / "old")
                    undo.callback(_restore, stage / "old", file.path, cleanup)
                    (stage / "new").replace(file.path)
                else:
                    _add(stage / "new", file.path, undo)
        undo.pop_all()
    for file in files:
        _sync_folder(file.path.parent)


def replace(path: Path, data: bytes) -> None:
    write([File(path, data)], overwrite=True)


def _require_place(path: Path) -> None:
    if str(path) == "-":
        raise UsageError("an output must be a file, not standard output")
    if not path.parent.is_dir():
        raise UsageError(f"cannot write {path}: there is no folder {path.parent}")
    if path.is_symlink():  # writing through it or over it could each be the wrong guess
        raise UsageError(f"cannot write {path}: it is a symbolic link; name the file itself")
    if path.exists() and not path.is_file():
        what = "a folder" if path.is_dir() else "not a regular file"
        raise UsageError(f"cannot write {path}: it is {what}")
    if not os.access(path.parent, os.W_OK | os.X_OK):
        raise UsageError(f"cannot write {path}: the folder is not writable")


def _create(path: Path, file: File) -> None:
    mode = stat.S_IRUSR | stat.S_IWUSR if file.is_secret else 0o666
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as stream:
        stream.write(file.data)
        stream.flush()
        os.fsync(stream.fileno())


def _keep(path: Path, old: Path) -> None:
    try:
        os.link(path, old)
    except OSError:  # the FAT of an SD card has no hard links
        shutil.copy2(path, old)


def _restore(old: Path, path: Path, cleanup: ExitStack) -> None:
    try:
        if not (path.exists() and old.samefile(path)):
            old.replace(path)
    except OSError as error:
        cleanup.pop_all()  # it would delete the only copy
        raise UsageError(f"cannot restore {path}: {error.strerror}; it is in {old}") from None


def _add(new: Path, path: Path, undo: ExitStack) -> None:
    """Unlike a rename, this spares a file that has appeared meanwhile."""
    undo.callback(_withdraw, new, path)
    try:
        os.link(new, path)
    except OSError:
        path.touch(0o600, exist_ok=False)
        undo.callback(path.unlink, missing_ok=True)
        new.replace(path)


def _withdraw(new: Path, path: Path) -> None:
    with suppress(OSError):
        if new.samefile(path):
            path.unlink()


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # not every file system can
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _exists(path: Path) -> UsageError:
    return UsageError(f"{path} exists; --force, or overwrite=True in Python, replaces it")


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError:
        raise _exists(path) from None
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
