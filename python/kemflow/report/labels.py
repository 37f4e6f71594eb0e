"""What each figure is called, and how its value is written."""

from collections.abc import Mapping

from ..flow.routing import DEVICE
from ..schemes import OPERATIONS

CELLS = {"lut": "LUT", "ff": "FF", "dsp": "DSP", "bram36": "BRAM36"}
ROUTED_CELLS = {
    "ecp5_lut4": "ECP5\nLUT4",
    "ecp5_ff": "ECP5\nFF",
    "ecp5_mult18": "ECP5\nMULT18",
    "ecp5_bram18": "ECP5\nBRAM18",
}
AREA = "LUT + 100 DSP + 300 BRAM36"
SLICES = "LUT/4 + FF/8 + 100 DSP + 200 BRAM36"

# What a count of cycles covers.
AT_THE_CORE = "from a job's first request word to its last reply word"
AT_THE_PORT = "the overlay's counter, from the first read of memory to the last write"

HEADINGS = {
    "cycles": "cycles",
    "interval": "interval",
    **{f"{operation}_cycles": operation for operation in OPERATIONS},
    "bench_cycles": "bench cycles",
    "equivalent_slices": "equivalent\nslices",
    "slice_cycles": "slices x\ncycles",
    **CELLS,
    "slices": "slices",
    "area": "area",
    "area_time": "area-time",
    "logic_delay_ns": "logic delay,\nns",
    "all_paths_delay_ns": "over all\npaths, ns",
    "estimated_period_ns": "estimated\nperiod, ns",
    "fmax_mhz": "Fmax,\nMHz",
    "mhz": f"{DEVICE},\nMHz",
    "time_us": "time, us",
    "slice_us": "slices x us",
    **ROUTED_CELLS,
}
FIGURES = {name: heading.replace("\n", " ") for name, heading in HEADINGS.items()}
AXIS_TITLES = FIGURES | {
    "area": f"area: {AREA}",
    "equivalent_slices": f"equivalent slices: {SLICES}",
}


def number(value: float | None, digits: int = 0) -> str | None:
    return None if value is None else f"{value:,.{digits}f}"


def written(value: float | None) -> str:
    """With as many decimals as it needs, up to two."""
    return "-" if value is None else f"{value:,.2f}".rstrip("0").rstrip(".")


def versions(tools: Mapping[str, str]) -> str:
    return ", ".join(f"{tool} {version}".strip() for tool, version in tools.items())
