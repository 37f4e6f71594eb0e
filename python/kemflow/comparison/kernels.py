"""Blocks that exist in both languages with one architecture, so that only the language differs."""

from dataclasses import replace

from ..errors import CheckError
from ..flow import hand, lowering, sources, synthesis
from ..knobs import HAND_RTL, configure
from ..measure import lines
from ..measure.record import BY_HAND, Row
from ..sim import latency

NAMES = ("sponge", "inplace_ntt")


def measure(row: Row) -> Row:
    """One C++ bench checks and times both. The twins match the HLS tops at the default knobs."""
    top, config = sources.top(row.top), configure()
    if row.compiler == BY_HAND:
        design, rtl, files = HAND_RTL, hand.kernel(row.top), set(hand.kernel_sources(row.top))
    else:
        design, rtl, files = str(config), lowering.lower(top, config), lines.hls_files(row.top)
    timing = latency.measure(top, config, rtl)
    if not timing.passed:
        raise CheckError(f"{row.top} of {design} fails its test bench:\n{timing.output.strip()}")
    row = replace(row, item=timing.item, latency=timing.latency, interval=timing.interval)
    return replace(
        row.with_area(synthesis.synthesise(rtl)), design=design, lines=lines.count(files)
    )
