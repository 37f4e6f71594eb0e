"""`kemflow cosim`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import dataclass

from ..flow import hand, sources, vitis
from ..knobs import Config, configure
from ..sim import regression
from . import common, flows
from .common import CHECK_FAILED, DONE, Report

_VITIS_STEPS = ("csim", "csynth", "cosim")
_WORDS = {True: "pass", False: "FAIL", None: "not run"}


@dataclass(frozen=True)
class _Result:
    passed: dict[str, bool | None]  # by step
    cycles: int | None
    complaint: str | None
    gaps: Sequence[str] = ()


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--kernel", action="append", help=f"{flows.KERNELS_HELP} (default: all)")
    parser.add_argument(
        "--stall",
        type=common.number(0, 95),
        default=0,
        metavar="PERCENT",
        help="pause every port of the RTL at random (Vitis chooses its own rate)",
    )
    flows.add_flow(parser)
    common.add_design(parser)


def run(options: Namespace) -> Report:
    config, flow = common.config_of(options), flows.flow_of(options)
    every = [*sources.KERNELS, *([flows.WHOLE_KERNEL] if flow.is_vitis else [])]
    every = list(hand.KERNELS) if config.is_hand_rtl else every
    tops = {kernel: flows.top_of(kernel, flow) for kernel in options.kernel or every}
    rows, complaints, notes = [], [], []
    for kernel, top in tops.items():
        if flow.is_vitis:
            result = _on_vitis(top, config, flow.target, options.stall)
        elif config.is_hand_rtl:
            result = _on_hand_rtl(kernel, options.stall)
        else:
            result = _on_open_tools(top, config, options.stall)
        words = {step: _WORDS[passed] for step, passed in result.passed.items()}
        rows.append({"kernel": kernel, **words, "cycles": result.cycles})
        notes += [f"{kernel}: {gap}" for gap in result.gaps]
        if result.complaint is not None:
            complaints.append(f"FAIL {kernel}:\n{result.complaint}")

    passed, failed = len(tops) - len(complaints), len(complaints)
    summary = f"{passed} passed, {failed} failed ({flow}, {config}); cycles are the whole bench's"
    table = common.table(list(rows[0]), [list(row.values()) for row in rows], len(rows[0]) - 1)
    data = {"passed": passed, "failed": failed, "kernels": rows, "failures": complaints}
    data = flows.described(config, flow) | data | {"notes": notes}
    text = "\n".join([table, "", *notes, *complaints, summary])
    return Report(text, data, CHECK_FAILED if failed else DONE)


def _on_open_tools(top: sources.Top, config: Config, stall: int) -> _Result:
    csim, cosim = regression.csim(top, config), regression.cosim(top, config, stall)
    complaint = next((verdict.output for verdict in (csim, cosim) if not verdict.passed), None)
    return _Result({"csim": csim.passed, "cosim": cosim.passed}, cosim.cycles, complaint)


def _on_hand_rtl(kernel: str, stall: int) -> _Result:
    cosim = regression.cosim(sources.top(kernel), configure(), stall, hand.kernel(kernel))
    return _Result({"cosim": cosim.passed}, cosim.cycles, None if cosim.passed else cosim.output)


def _on_vitis(top: sources.Top, config: Config, target: vitis.Target, stall: int) -> _Result:
    outcome = vitis.run(top, config, target, _VITIS_STEPS, stalls=stall > 0)
    complaint = "\n".join([*outcome.problems, f"see {outcome.log}"]) if outcome.problems else None
    passed = {step: outcome.passed.get(step) for step in _VITIS_STEPS}
    return _Result(passed, outcome.cycles, complaint, outcome.gaps)
