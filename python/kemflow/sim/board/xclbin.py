"""An xclbin with metadata and no bitstream, laid out as XRT's xclbin.h says."""

import hashlib
import struct
from collections.abc import Mapping

from ...bitstream.registers import ARGUMENTS

_EMBEDDED_METADATA, _MEM_TOPOLOGY, _CONNECTIVITY, _IP_LAYOUT = 2, 6, 7, 8
_DDR4, _IP_KERNEL = 1, 1
_TOP = struct.Struct("<8si292x3QH2B2H16x64s16s16xI4x")
_SECTION = struct.Struct("<I20x2Q")
_FIRST_UNIT, _UNIT_SPAN = 0xA000_0000, 0x10000


def xclbin(units: int, kernel: str = "kemflow", arguments: Mapping[str, int] = ARGUMENTS) -> bytes:
    """Each compute unit has a memory bank of its own."""
    addresses = {f"{kernel}_{k + 1}": _FIRST_UNIT + k * _UNIT_SPAN for k in range(units)}
    banks = [
        struct.pack("<2B6x2Q16s", _DDR4, True, 1 << 20, k << 32, b"HP%d" % k) for k in range(units)
    ]
    layout = [
        struct.pack("<2IQ64s", _IP_KERNEL, 1, address, f"{kernel}:{name}".encode())
        for name, address in addresses.items()
    ]
    links = [struct.pack("<3i", pointer, k, k) for k in range(units) for pointer in (0, 1)]
    return _container(
        {
            _EMBEDDED_METADATA: _metadata(kernel, arguments, addresses).encode(),
            _MEM_TOPOLOGY: struct.pack("<i4x", units) + b"".join(banks),
            _IP_LAYOUT: struct.pack("<i4x", units) + b"".join(layout),
            _CONNECTIVITY: struct.pack("<i", len(links)) + b"".join(links),
        }
    )


def _metadata(kernel: str, arguments: Mapping[str, int], addresses: Mapping[str, int]) -> str:
    pointer = 'addressQualifier="1" port="M_AXI_GMEM" size="0x8" hostSize="0x8" type="void*"'
    count = 'addressQualifier="0" port="S_AXI_CONTROL" size="0x4" hostSize="0x4" type="uint"'
    lines = [
        '<project name="kemflow"><platform name="simulated"><device name="fpga0"><core>',
        f'<kernel name="{kernel}" language="c" hwControlProtocol="ap_ctrl_hs">',
        '<port name="M_AXI_GMEM" mode="master" range="0xFFFFFFFF" dataWidth="64"/>',
        '<port name="S_AXI_CONTROL" mode="slave" range="0x1000" dataWidth="32"/>',
    ]
    for k, (name, offset) in enumerate(arguments.items()):
        kind = pointer if k < 2 else count
        lines.append(f'<arg name="{name}" id="{k}" offset="{offset:#x}" hostOffset="0x0" {kind}/>')
    for name, address in addresses.items():
        remap = f'<addrRemap base="{address:#x}" range="{_UNIT_SPAN:#x}" port="S_AXI_CONTROL"/>'
        lines.append(f'<instance name="{name}">{remap}</instance>')
    return "\n".join([*lines, "</kernel></core></device></platform></project>"])


def _container(sections: Mapping[int, bytes]) -> bytes:
    start = _TOP.size + _SECTION.size * len(sections)
    table = body = b""
    for kind, data in sections.items():
        table += _SECTION.pack(kind, start + len(body), len(data))
        body += data + bytes(-len(data) % 8)
    unsigned, version, uuid = -1, (0, 2, 13), hashlib.sha256(body).digest()[:16]
    header = (start + len(body), 0, 0, *version, 0, 0, b"simulated", uuid, len(sections))
    return _TOP.pack(b"xclbin2", unsigned, *header) + table + body
