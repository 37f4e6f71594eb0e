"""The clocks of docs/results.md: seed 1 on the ECP5, which repeats for the same Verilog."""

import pytest

from kemflow import knobs
from kemflow.flow import lowering, routing, sources, tools
from support import require


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["balanced", "compact", "tiny"])
def test_the_preset_routes_at_100_mhz(flow, preset):
    require(tools.yosys, tools.nextpnr)
    rtl = lowering.lower(sources.top("core"), knobs.configure(preset))
    assert routing.route(rtl, routing.Effort()).mhz >= 100
