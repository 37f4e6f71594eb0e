"""Bytes as text: PEM (RFC 7468), hex and base64, however they were saved."""

import base64
import re
from contextlib import suppress

from .._base import textfile
from ..errors import UsageError

PUBLIC, PRIVATE, CERTIFICATE = "PUBLIC KEY", "PRIVATE KEY", "CERTIFICATE"
_PEM_COLUMNS = 64
_BOUNDARY = re.compile(r"-----[ \t]*(BEGIN|END)[ \t]([A-Z0-9 \t]{1,40})-----", re.I | re.ASCII)
_COMMENT = re.compile(r"#.*")
_LEAST_CHARACTERS = 32  # so many random bytes are all printable once in 2^44


def pem(label: str, data: bytes) -> bytes:
    body = base64.b64encode(data).decode()
    rows = [body[at : at + _PEM_COLUMNS] for at in range(0, len(body), _PEM_COLUMNS)]
    return "\n".join([f"-----BEGIN {label}-----", *rows, f"-----END {label}-----", ""]).encode()


def hexadecimal(data: bytes) -> bytes:
    return f"{data.hex()}\n".encode()


def text_of(data: bytes) -> str | None:
    """The text without its comments, or None if the data is binary."""
    text = _COMMENT.sub("", textfile.decoded(data)).replace("\ufeff", "")
    visible = "".join(text.split())
    is_text = len(visible) >= _LEAST_CHARACTERS and visible.isascii() and visible.isprintable()
    return text if is_text or _BOUNDARY.search(text) else None


def blocks(text: str) -> list[tuple[str, str]]:
    """The label and the body of each PEM block. Text around them is ignored."""
    found = []
    boundaries = _BOUNDARY.finditer(text)
    for begin in boundaries:
        end = next(boundaries, None)
        if not end or (begin[1] + end[1]).upper() != "BEGINEND" or _label(begin) != _label(end):
            raise UsageError("the PEM's BEGIN and END lines do not pair up; is it cut short?")
        found.append((_label(begin), text[begin.end() : end.start()]))
    return found


def _label(boundary: re.Match[str]) -> str:
    return " ".join(boundary[2].upper().split())


def from_base64(text: str) -> bytes | None:
    """Or base64url, which has no padding. A key out of JSON may have `\\n` for its line ends."""
    letters = re.sub(r"\s|\\[rn]", "", text).rstrip("=")
    with suppress(ValueError):
        return base64.b64decode(letters + "=" * (-len(letters) % 4), b"-_", validate=True)
    return None


def from_plain_text(text: str) -> bytes:
    """Hex, which may have spaces, colons, commas and 0x; or else base64."""
    digits = re.sub(r"\b0[xX]|[\s:,]", "", text)
    if re.fullmatch(r"[0-9a-fA-F]*", digits):
        if len(digits) % 2:
            raise UsageError("the hex has an odd number of digits; is it cut short?")
        return bytes.fromhex(digits)
    # Hex with a slip in it would pass for base64, which never has so few other letters.
    if len(re.findall(r"[^0-9a-fA-F]", digits)) < len(digits) // 16:
        raise UsageError("the hex has a character that is no hex digit")
    if (data := from_base64(text)) is None:
        raise UsageError("it is text, but not whole PEM, hex, base64 or JWK")
    return data
