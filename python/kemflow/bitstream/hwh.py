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
class Module:
    name: str
    vlnv: str
    base: int | None  # of its registers, if the processor can address them
    registers: dict[str, int]  # offsets; packaged RTL lists none
    clock_mhz: float  # of ap_clk; infinite if the file does not say


@dataclass(frozen=True)
class Handoff:
    vivado: str | None
    device: str | None
    board: str | None  # a design may name only its part
    architecture: str | None
    clock_mhz: float  # what the processor's first fabric clock really gives, or infinite
    modules: list[Module]

    def module(self, name: str) -> Module | None:
        """By the name in its VLNV, since the vendor and library depend on the flow."""
        return next((m for m in self.modules if m.vlnv.split(":")[2:3] == [name]), None)


@dataclass(frozen=True)
class Placement:
    machine: str  # of the processor beside the fabric
    kernel: int  # the address of its registers
    counter: int | None
    clock_mhz: float  # that Vivado achieved, and so timed for; infinite if the file does not say


def parse(text: str) -> Handoff:
    """Raises ParseError, KeyError or ValueError for a text that is damaged."""
    root = ElementTree.fromstring(text)
    system = next(root.iter("SYSTEMINFO"), Element(""))
    return Handoff(
        root.get("VIVADOVERSION"),
        system.get("DEVICE"),
        system.get("BOARD"),
        system.get("ARCH"),
        _megahertz(root, "pl_clk0" if system.get("ARCH") == "zynquplus" else "FCLK_CLK0"),
        [_module(root, module) for module in root.iter("MODULE")],
    )


def placement(path: Path) -> Placement:
    """What the driver needs."""
    with textfile.naming(path):
        text = textfile.text(path, _MAX_BYTES)
    try:
        design = parse(text)
    except (ElementTree.ParseError, KeyError, ValueError):
        raise UsageError(f"{path} is damaged or cut short; copy it again") from None
    kernel, counter = design.module("kemflow"), design.module("kemflow_counter")
    if kernel is None:
        raise DeviceError(f"{path} is the wrong overlay: it has no kemflow kernel; {_REBUILD}")
    # Vitis lists the registers, with a pointer's low half as NAME_1. The shell lists none.
    offsets = {name.removesuffix("_1"): at for name, at in kernel.registers.items()}
    for name, wanted in ARGUMENTS.items():
        if offsets and offsets.get(name) != wanted:
            raise DeviceError(
                f"{path} is the wrong overlay: its kernel has no `{name}` at {wanted:#x}; "
                "use the kemflow release that built it"
            )
    if design.architecture not in MACHINES:
        raise DeviceError(f"{path} is not for a Zynq-7000 or a Zynq UltraScale+; {_REBUILD}")

    def address(module: Module) -> int:
        if module.base is None:
            raise DeviceError(f"{path} gives {module.name} no address; {_REBUILD}")
        return module.base

    addresses = address(kernel), address(counter) if counter else None
    return Placement(MACHINES[design.architecture], *addresses, kernel.clock_mhz)


def _module(root: Element, module: Element) -> Module:
    name = module.attrib["INSTANCE"]
    spans = (span for span in root.iter("MEMRANGE") if span.get("INSTANCE") == name)
    base = next((int(span.attrib["BASEVALUE"], 16) for span in spans), None)
    registers = {
        register.attrib["NAME"]: int(offset.attrib["VALUE"], 0)
        for register in module.iter("REGISTER")
        for offset in register.findall("PROPERTY[@NAME='ADDRESS_OFFSET']")
    }
    return Module(name, module.get("VLNV", ""), base, registers, _megahertz(module, "ap_clk"))


def _megahertz(parent: Element, port: str) -> float:
    clock = parent.find(f".//PORT[@NAME='{port}'][@CLKFREQUENCY]")
    return math.inf if clock is None else float(clock.attrib["CLKFREQUENCY"]) / 1e6
