"""Reads what a built design tells its driver: an overlay's .hwh, and a kernel's XML."""

from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from .report import element, reading


@dataclass(frozen=True)
class Peripheral:
    vlnv: str
    base: int
    registers: dict[str, int]  # offsets; packaged RTL lists none


@dataclass(frozen=True)
class Handoff:
    vivado: str
    device: str
    board: str | None  # a design may name only its part
    clock_mhz: float  # what the processor's first fabric clock really gives
    peripherals: dict[str, Peripheral]  # those that the processor can address


@dataclass(frozen=True)
class Kernel:
    name: str
    protocol: str
    arguments: dict[str, int]  # offsets, in order


def read_handoff(path: Path) -> Handoff:
    with reading(path, "hardware handoff file") as text:
        root = ElementTree.fromstring(text)
        system = element(root, "SYSTEMINFO").attrib
        clock = "pl_clk0" if system["ARCH"] == "zynquplus" else "FCLK_CLK0"
        hertz = element(root, f".//PORT[@NAME='{clock}']").attrib["CLKFREQUENCY"]
        peripherals = {}
        for window in root.iterfind(".//MEMRANGE[@MEMTYPE='REGISTER']"):
            name = window.attrib["INSTANCE"]
            module = element(root, f".//MODULE[@INSTANCE='{name}']")
            registers = {r.attrib["NAME"]: _offset(r) for r in module.iter("REGISTER")}
            base = int(window.attrib["BASEVALUE"], 16)
            peripherals[name] = Peripheral(module.attrib["VLNV"], base, registers)
        version, board = root.attrib["VIVADOVERSION"], system.get("BOARD")
        return Handoff(version, system["DEVICE"], board, float(hertz) / 1e6, peripherals)


def read_kernel(path: Path) -> Kernel:
    with reading(path, "kernel description") as text:
        kernel = element(ElementTree.fromstring(text), "kernel")
        offsets = {a.attrib["name"]: int(a.attrib["offset"], 16) for a in kernel.iter("arg")}
        return Kernel(kernel.attrib["name"], kernel.get("hwControlProtocol", "ap_ctrl_hs"), offsets)


def _offset(register: ElementTree.Element) -> int:
    return int(element(register, "PROPERTY[@NAME='ADDRESS_OFFSET']").attrib["VALUE"], 0)
