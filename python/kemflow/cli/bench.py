"""count cycles, beside those of hand-written RTL"""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from .. import bench, peers
from ..schemes import find_scheme
from . import common
from .common import Report

_NOTES = """\
Cycles: simulated RTL from the open flow, not Vitis. A job counts from its first request word to its
last reply word; the median is over {runs} keys. Xing & Li (TCHES 2021): published, hand-written RTL
for round 3, in 2 DSP and 3 BRAM36. `kemflow synth` gives this core's area."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--scheme", action="append", help="(default: all)")
    count = common.number(1, 10_000)
    parser.add_argument("--runs", type=count, default=bench.DEFAULT_RUNS, help="single jobs")
    parser.add_argument("--batch", type=count, default=bench.DEFAULT_BATCH, help="jobs in a batch")
    common.add_device(parser)


def run(options: Namespace) -> Report:
    schemes = [find_scheme(name).name for name in options.scheme or ()]
    with common.device_of(options) as device:
        results = [
            result
            for scheme in schemes or device.schemes
            for result in bench.measure_cycles(device, scheme, options.runs, options.batch)
        ]
    rows, records = [], []
    for r in results:
        theirs = peers.XING_LI_CYCLES.get(r.scheme, {}).get(r.operation)
        ratio = theirs and f"{theirs / r.median:.1f}x"
        rows.append((r.scheme, r.operation, r.median, round(r.per_job_in_batch), theirs, ratio))
        records.append(asdict(r) | {"xing_li": theirs})
    in_batch = f"each in a\nbatch of {options.batch}"
    headings = ("scheme", "operation", "cycles", in_batch, "Xing & Li", "theirs\nover ours")
    title = f"{device.design} on {device.backend}"
    text = "\n\n".join([title, common.table(headings, rows, 2), _NOTES.format(runs=options.runs)])
    data = {"origin": "open flow", "backend": device.backend, "design": device.design}
    return Report(text, {**data, "runs": options.runs, "batch": options.batch, "cycles": records})
