"""Imports a part of kemflow when it is first wanted. A board lacks the packages of some."""

from importlib import import_module
from types import ModuleType

from ..errors import ToolError


def load(name: str, extra: str = "flow") -> ModuleType:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        raise ToolError(
            f"{error.name} is missing; install kemflow with its [{extra}] extra"
        ) from None
