"""Text that a terminal, XML and our own files can hold."""


def printable(text: str, keep: str = "") -> str:
    """Escapes the control characters not in `keep`, and the bytes of a name that are no text."""
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)
