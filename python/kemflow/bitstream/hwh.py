"""Reads a .hwh for what must be right before anything is loaded: a wrong address hangs a board."""

import math
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from .._base import textfile
from ..errors import DeviceError, UsageError
from .registers import ARGUMENTS

MACHINES = {"zynq": "armv7l", "zynquplus": "aarch64"}
_MAX_BYTES = 64 << 20
_REBUILD = "build one with `kemflow overlay`"


@dataclass(frozen=True)
class Handoff:
    machine: str  # of the processor beside the fabric
    kernel: int  # the address of its registers
    counter: int | None
    clock_mhz: float  # that Vivado achieved, and so timed for; infinite if the file does not say


def read(path: Path) -> Handoff:
    try:
        return _describe(ElementTree.fromstring(textfile.text(path, _MAX_BYTES)), path)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    except (ElementTree.ParseError, KeyError, ValueError):
        raise UsageError(f"{path} is damaged or cut short; copy it again") from None


def _describe(root: Element, path: Path) -> Handoff:
    kernel, counter = _module(root, "kemflow"), _module(root, "kemflow_counter")
    if kernel is None:
        raise DeviceError(f"{path} is the wrong overlay: it has no kemflow kernel; {_REBUILD}")
    _check_arguments(kernel, path)
    system = root.find("SYSTEMINFO")
    if system is None or system.get("ARCH") not in MACHINES:
        raise DeviceError(f"{path} is not for a Zynq-7000 or a Zynq UltraScale+; {_REBUILD}")
    clock = kernel.find("PORTS/PORT[@NAME='ap_clk'][@CLKFREQUENCY]")
    return Handoff(
        MACHINES[system.attrib["ARCH"]],
        _address(root, kernel, path),
        None if counter is None else _address(root, counter, path),
        math.inf if clock is None else float(clock.attrib["CLKFREQUENCY"]) / 1e6,
    )


def _module(root: Element, name: str) -> Element | None:
    """By the name in its VLNV, since the vendor and library depend on the flow."""
    found = (m for m in root.iter("MODULE") if m.get("VLNV", "").split(":")[2:3] == [name])
    return next(found, None)


def _address(root: Element, module: Element, path: Path) -> int:
    for span in root.iter("MEMRANGE"):
        if span.get("INSTANCE") == module.attrib["INSTANCE"]:
            return int(span.attrib["BASEVALUE"], 16)
    raise DeviceError(f"{path} gives {module.attrib['INSTANCE']} no address; {_REBUILD}")


def _check_arguments(kernel: Element, path: Path) -> None:
    """Vitis lists the registers, with a pointer's low half as NAME_1. The shell lists none."""
    offsets = {
        register.attrib["NAME"].removesuffix("_1"): int(offset.attrib["VALUE"], 0)
        for register in kernel.iter("REGISTER")
        for offset in register.findall("PROPERTY[@NAME='ADDRESS_OFFSET']")
    }
    for name, wanted in ARGUMENTS.items():
        if offsets and offsets.get(name) != wanted:
            raise DeviceError(
                f"{path} is the wrong overlay: its kernel has no `{name}` at {wanted:#x}; "
                "use the kemflow release that built it"
            )
