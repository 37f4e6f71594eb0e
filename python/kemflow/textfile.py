"""Reads text as people save it: gzipped or not, UTF-8 or UTF-16, with any line ending."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from pathlib import Path

from .errors import UsageError

_GZIP = b"\x1f\x8b"
_LONGEST_LINE = 64 << 20  # JSON is often one line


def lines(path: Path, max_bytes: int) -> Iterator[str]:
    """Errors do not name the file. A byte that is not text becomes U+FFFD."""
    too_long = UsageError(f"the file is over the limit of {max_bytes >> 20} MiB")
    try:
        if path.exists() and not path.is_file():
            raise UsageError("it is not a regular file")
        if path.stat().st_size > max_bytes:
            raise too_long
        with path.open("rb") as raw:
            data = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP) else raw
            with io.TextIOWrapper(data, _encoding(data.peek(2)[:2]), errors="replace") as stream:
                while line := stream.readline(_LONGEST_LINE):
                    if data.tell() > max_bytes:
                        raise too_long
                    if len(line) == _LONGEST_LINE:
                        raise UsageError(f"a line is over the limit of {_LONGEST_LINE >> 20} MiB")
                    yield line
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise UsageError("the gzip data is damaged or cut short") from None
    except OSError as error:
        raise UsageError(f"cannot read it: {error.strerror}") from None


def text(path: Path, max_bytes: int) -> str:
    return "".join(lines(path, max_bytes))


def _encoding(start: bytes) -> str:
    if start in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return "utf-16"
    if len(start) == 2 and start.count(0) == 1:  # UTF-16 with no mark
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8-sig"
