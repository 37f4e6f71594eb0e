"""Where a key or a ciphertext comes from: a file, or that file's bytes."""

import gzip
import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .._base import textfile
from ..device import Buffer, held
from ..errors import KemflowError, UsageError

FileName = str | os.PathLike[str]
Source = FileName | Buffer
MAX_BYTES = 1 << 20
_KEY_TEXT = re.compile(r"-----BEGIN|\n|^(0x)?[0-9a-fA-F]{64,}$|^[A-Za-z0-9+/]{86,}=*$")


def read(source: Source) -> bytes:
    """Errors do not name the file."""
    if isinstance(source, Buffer):
        data = bytes(held(source, "the source", UsageError))
    else:
        data = textfile.stored_bytes(path_of(source), MAX_BYTES)
    if len(data) <= MAX_BYTES:
        with suppress(*textfile.GZIP_ERRORS):  # raw bytes may begin as gzip does
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise textfile.too_long(MAX_BYTES)
    if not data:
        raise UsageError("it is empty")
    return data


def path_of(name: object) -> Path:
    if not isinstance(name, str | os.PathLike):
        raise UsageError(f"a file is named by a str or a Path, not by {type(name).__name__}")
    if "\0" in str(name):
        raise UsageError("a file's name cannot hold a zero byte")
    return Path(name)


@contextmanager
def naming(source: Source, kind: type[KemflowError] | None = None) -> Iterator[None]:
    """Puts the file's name in front of an error, which becomes a `kind` if one is given."""
    name = "" if isinstance(source, Buffer) else str(path_of(source))
    if _KEY_TEXT.search(name) and not os.path.lexists(name):  # an error would repeat the secret
        raise UsageError("no such file; give a file's name, not its contents (or bytes, in Python)")
    try:
        yield
    except KemflowError as error:
        if not isinstance(error, ValueError):
            raise
        raise (kind or type(error))(f"{name}: {error}" if name else str(error)) from None
