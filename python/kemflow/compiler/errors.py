"""The one error that the lowering raises."""


class CompileError(Exception):
    """The source is outside the supported subset, or clang rejected it."""

    def __init__(self, message: str, location: str = "") -> None:
        super().__init__(f"{location}: {message}" if location else message)
        self.location = location
