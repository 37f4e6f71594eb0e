"""What each figure is called, and how its value is written."""

from collections.abc import Mapping

from ..schemes import OPERATIONS

CELLS = {"lut": "LUT", "ff": "FF", "dsp": "DSP", "bram36": "BRAM36"}
AREA = "LUT + 100 DSP + 300 BRAM36"

# What a count of cycles covers.
AT_THE_CORE = "from a job's first request word to its last reply word"
AT_THE_PORT = "the overlay's counter, from the first read of memory to the last write"

HEADINGS = {
    "cycles": "cycles",
    "interval": "interval",
    **{f"{operation}_cycles": operation for operation in OPERATIONS},
    "bench_cycles": "bench cycles",
    **CELLS,
    "slices": "slices",
    "area": "area",
    "area_time": "area-time",
    "logic_delay_ns": "logic delay,\nns",
    "all_paths_delay_ns": "over all\npaths, ns",
    "estimated_period_ns": "estimated\nperiod, ns",
    "fmax_mhz": "Fmax,\nMHz",
    "time_us": "time, us",
}
FIGURES = {name: heading.replace("\n", " ") for name, heading in HEADINGS.items()}
AXIS_TITLES = FIGURES | {"area": f"area: {AREA}"}


def number(value: float | None, digits: int = 0) -> str | None:
    return None if value is None else f"{value:,.{digits}f}"


def written(value: float | None) -> str:
    """With as many decimals as it needs, up to two."""
    return "-" if value is None else f"{value:,.2f}".rstrip("0").rstrip(".")


def versions(tools: Mapping[str, str]) -> str:
    return ", ".join(f"{tool} {version}".strip() for tool, version in tools.items())
