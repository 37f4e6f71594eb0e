"""run known-answer tests"""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from .. import kat
from ..errors import UsageError
from ..schemes import find_scheme
from ..vectors import files
from .common import CHECK_FAILED, DONE, Report, add_device, device_of, table


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        type=Path,
        metavar="FILE",
        help=".rsp, ACVP or CCTV files, or folders of them (default: NIST's published digests)",
    )
    parser.add_argument("--scheme", help="this scheme only (default: found from each file)")
    parser.add_argument(
        "--all", action="store_true", help="with no FILE: all 100 NIST records, not only the first"
    )
    add_device(parser)


def run(options: Namespace) -> Report:
    scheme = None if options.scheme is None else find_scheme(options.scheme).name
    paths = files.find(options.files)
    if paths and options.all:
        raise UsageError("--all is for the built-in answers; a file is always run whole")
    for path in paths:
        if not path.exists():
            raise UsageError(f"{path}: no such file")
    with device_of(options) as device:
        if paths:
            suites = [suite for path in paths for suite in kat.run_file(device, path, scheme)]
        else:
            schemes = [scheme] if scheme else device.schemes
            suites = [kat.run_published(device, name, options.all) for name in schemes]

    passed, failed = sum(s.passed for s in suites), sum(s.failed for s in suites)
    rows = [(s.source, s.scheme, s.passed, s.failed) for s in suites]
    lines = [table(("source", "scheme", "passed", "failed"), rows, names=2), ""]
    for suite in suites:
        place = f"{suite.source} ({suite.scheme})" if suite.scheme else suite.source
        lines += [f"FAIL {place}, {f.record}: {f.problem}" for f in suite.failures]
    lines.append(f"{passed} passed, {failed} failed on {device.backend} ({device.design})")
    data = {"backend": device.backend, "design": device.design, "passed": passed, "failed": failed}
    data["suites"] = [asdict(suite) for suite in suites]
    return Report("\n".join(lines), data, CHECK_FAILED if failed else DONE)
