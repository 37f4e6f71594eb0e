"""The packages that a sweep needs, and that a board does not get."""

from importlib.util import find_spec

from ..errors import ToolError


def require(*modules: str, extra: str = "flow") -> None:
    for module in modules:
        if find_spec(module) is None:
            raise ToolError(f"{module} is missing; install kemflow with its [{extra}] extra")
