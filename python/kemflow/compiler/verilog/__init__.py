"""Prints a scheduled network as Verilog-2005."""

from pathlib import Path

from ..netlist import Network
from .process import process_module
from .top import top_module

CHECKS = "HLS_CHECKS"  # the macro that turns on the deadlock and dependence reports


def modules(network: Network) -> dict[str, str]:
    """File names and their texts, one module in each."""
    files = {f"{network.name}.v": top_module(network)}
    for process in network.processes:
        files[f"{network.name}_{process.name}.v"] = process_module(network, process)
    for impl in sorted({channel.impl for channel in network.channels}):
        name = f"hls_fifo_{impl}.v"
        files[name] = (Path(__file__).parent / name).read_text(encoding="utf-8")
    return files
