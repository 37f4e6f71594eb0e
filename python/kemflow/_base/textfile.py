"""Reads text as people save it: gzipped or not, UTF-8 or UTF-16, with any line ending."""

import gzip
import io
import json
import re
import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import UsageError

GZIP_ERRORS = (EOFError, zlib.error, gzip.BadGzipFile)
MAX_LINES = 4_000_000
_GZIP = b"\x1f\x8b"
_LONGEST_LINE = 64 << 20  # JSON is often one line
_CHUNK_BYTES = 1 << 20
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*(#|//).*")


def lines(path: Path, max_bytes: int) -> Iterator[str]:
    """Errors do not name the file. A byte that is not text becomes U+FFFD."""
    with _opened(path, max_bytes) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(_LONGEST_LINE), ""), 1):
            if len(line) == _LONGEST_LINE:
                raise UsageError(f"a line is over the limit of {_LONGEST_LINE >> 20} MiB")
            if number > MAX_LINES:
                raise too_many_lines()
            yield line.lstrip("\ufeff")  # files that were joined each bring their mark


def text(path: Path, max_bytes: int) -> str:
    with _opened(path, max_bytes) as stream:
        return stream.read(max_bytes)


def stored_bytes(path: Path, max_bytes: int) -> bytes:
    """For a file that may be text or binary, which its reader tells apart."""
    with _opened_raw(path, max_bytes) as raw:
        return raw.read(max_bytes)


def decoded(data: bytes) -> str:
    return _as_text(io.BufferedReader(io.BytesIO(data))).read()


def without_comment_lines(json_text: str) -> str:
    return _COMMENT_LINE.sub("", json_text)  # no JSON string spans lines


def require_format(found: object, known: int, what: str) -> None:
    """For the number with which a file states its format."""
    if isinstance(found, str):
        raise UsageError(f"its format must be a number, such as {known}, with no quotes")
    if found != known:
        raise UsageError(
            f"its format is not {known}: this kemflow reads {what} of format {known}, "
            "so use the release that the file is for"
        )


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Puts a file's name, or a place in one, in front of each refusal."""
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{place}: {error}") from None


def too_long(max_bytes: int) -> UsageError:
    return UsageError(f"the file is over the limit of {max_bytes >> 20} MiB")


def too_many_lines() -> UsageError:
    return UsageError(f"the file is over the limit of {MAX_LINES:,} lines")


@contextmanager
def _opened_raw(path: Path, max_bytes: int) -> Iterator[io.BufferedReader]:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # a pipe could keep us waiting for ever
            raise UsageError("it is not a regular file")
        if status.st_size > max_bytes:
            raise too_long(max_bytes)
        with path.open("rb") as raw:
            yield raw
    except GZIP_ERRORS:
        raise UsageError("the gzip data is damaged or cut short") from None
    except OSError as error:
        raise UsageError(f"cannot read it: {error.strerror}") from None


@contextmanager
def _opened(path: Path, max_bytes: int) -> Iterator[io.TextIOWrapper]:
    with _opened_raw(path, max_bytes) as raw:
        data = _measured(raw, max_bytes) if raw.peek(2).startswith(_GZIP) else raw
        with _as_text(data) as stream:
            yield stream


def _as_text(data: io.BufferedReader | gzip.GzipFile) -> io.TextIOWrapper:
    return io.TextIOWrapper(data, json.detect_encoding(data.peek(4)[:4]), errors="replace")


def _measured(packed: io.BufferedReader, max_bytes: int) -> gzip.GzipFile:
    """Unpacking is far quicker than parsing, so a dry run refuses a file that is too long soon."""
    data, line_count = gzip.GzipFile(fileobj=packed), 0
    while chunk := data.read(_CHUNK_BYTES):
        line_count += chunk.count(b"\n")
        if data.tell() > max_bytes:
            raise too_long(max_bytes)
        if line_count > MAX_LINES:
            raise too_many_lines()
    data.seek(0)
    return data
