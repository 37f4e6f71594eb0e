"""Sets the fabric's clock.

pynq is not left to do it: version 3 applies the design's divisors to whatever PLL the board booted
with, and version 4 takes the nearest frequency, which may be the one above.
"""

import itertools
import math

from pynq import Clocks

from ..errors import DeviceError

KERNEL_CLOCK = 0
_DIVISORS = range(1, 64)
_ROUNDING = 1e-4  # pynq and Vivado write the 33.3 MHz crystal with different numbers of digits


def set_at_most(timed_mhz: float) -> float:
    """Returns the frequency as read back."""
    limit = timed_mhz * (1 + _ROUNDING)
    slowest = (_DIVISORS[-1], _DIVISORS[-1])
    Clocks.set_pl_clk(KERNEL_CLOCK, *slowest)
    pll_mhz = Clocks.fclk0_mhz * math.prod(slowest)
    safe = [d for d in itertools.product(_DIVISORS, repeat=2) if pll_mhz / math.prod(d) <= limit]
    # Of equal products, the one with the larger first divisor, as Vivado chooses.
    Clocks.set_pl_clk(KERNEL_CLOCK, *min(safe, key=lambda d: (math.prod(d), d[1]), default=slowest))
    actual = float(Clocks.fclk0_mhz)
    if actual > limit:
        raise DeviceError(
            f"the fabric's clock stays at {actual:g} MHz, and the overlay was timed for "
            f"{timed_mhz:g}; restart the board, or build with `--clock-mhz {math.ceil(actual)}`"
        )
    return actual
