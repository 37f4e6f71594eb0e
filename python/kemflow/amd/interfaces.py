"""Reads what a built design tells its driver: an overlay's .hwh, and a kernel's XML."""

import math
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from ..bitstream import hwh
from .report import element, reading


@dataclass(frozen=True)
class Kernel:
    name: str
    protocol: str
    arguments: dict[str, int]  # offsets, in order


def read_handoff(path: Path) -> hwh.Handoff:
    with reading(path, "hardware handoff file") as text:
        handoff = hwh.parse(text)
        if math.isinf(handoff.clock_mhz):
            raise LookupError("the processor's clock")
        return handoff


def read_kernel(path: Path) -> Kernel:
    with reading(path, "kernel description") as text:
        kernel = element(ElementTree.fromstring(text), "kernel")
        offsets = {a.attrib["name"]: int(a.attrib["offset"], 16) for a in kernel.iter("arg")}
        return Kernel(kernel.attrib["name"], kernel.get("hwControlProtocol", "ap_ctrl_hs"), offsets)
