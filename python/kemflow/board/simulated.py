"""Runs a program on the simulated XRT card. The word XCLBIN stands for the card's xclbin."""

import os
import sys
from argparse import REMAINDER, ArgumentParser

from ..cli import common
from ..drivers.options import XCLBIN
from ..errors import KemflowError
from ..sim.board import xrt_card


def main() -> int:
    parser = ArgumentParser(prog="python -m kemflow.board.simulated", description=__doc__)
    common.add_design(parser)
    parser.add_argument("program")
    parser.add_argument("arguments", nargs=REMAINDER)
    options = parser.parse_args()
    try:
        variables = xrt_card.environment(common.config_of(options))
        path = str(xrt_card.installation() / XCLBIN)
        arguments = [path if word == "XCLBIN" else word for word in options.arguments]
        os.execvpe(options.program, [options.program, *arguments], os.environ | variables)
    except OSError as error:
        parser.error(f"cannot run {options.program}: {error.strerror}")
    except KemflowError as error:
        print(f"kemflow: error: {error}", file=sys.stderr)
        return common.BAD_INPUT if isinstance(error, ValueError) else common.TOOL_FAILED


if __name__ == "__main__":
    sys.exit(main())
