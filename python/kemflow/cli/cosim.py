"""run the C++ test benches on the C++ and on its RTL"""

from argparse import ArgumentParser, Namespace

from ..flow import regression, sources
from . import common
from .common import CHECK_FAILED, DONE, Report


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--kernel", action="append", help=f"{', '.join(sources.KERNELS)} (default: all)"
    )
    parser.add_argument(
        "--stall",
        type=common.number(0, 95),
        default=0,
        metavar="PERCENT",
        help="pause every port of the RTL at random",
    )
    common.add_flow(parser)
    common.add_design(parser)


def run(options: Namespace) -> Report:
    config = common.config_of(options)
    tops = {kernel: sources.top(kernel) for kernel in options.kernel or sources.KERNELS}
    results, complaints = [], []
    for kernel, top in tops.items():
        csim, cosim = regression.csim(top, config), regression.cosim(top, config, options.stall)
        results.append((kernel, _word(csim), _word(cosim), cosim.cycles))
        if failures := [verdict for verdict in (csim, cosim) if not verdict.passed]:
            complaints.append(f"FAIL {kernel}:\n{failures[0].output}")

    passed, failed = len(tops) - len(complaints), len(complaints)
    headings = ("kernel", "csim", "cosim", "cycles")
    summary = (
        f"{passed} passed, {failed} failed (open flow, {config}); cycles are the whole bench's"
    )
    data = common.described(config) | {"passed": passed, "failed": failed}
    data["kernels"] = [dict(zip(headings, result, strict=True)) for result in results]
    text = "\n".join([common.table(headings, results, names=3), "", *complaints, summary])
    return Report(text, data, CHECK_FAILED if failed else DONE)


def _word(verdict: regression.Verdict) -> str:
    return "pass" if verdict.passed else "FAIL"
