"""A core in Icarus Verilog, which has unknown values where Verilator has zeros."""

import struct
from collections import defaultdict

from support import ROOT, require_programs, run


def run_job(rtl, job, folder, *options):
    """Checks the reply, and returns what else the bench printed, by each line's first word."""
    require_programs("iverilog", "vvp")
    request, reply = ([f"{w:016x}" for (w,) in struct.iter_unpack("<Q", side)] for side in job)
    (folder / "request.hex").write_text("\n".join(request))
    sizes = {"REQUEST_WORDS": len(request), "REPLY_WORDS": len(reply)}
    options += ("-g2005", *(f"-Pfour_state_bench.{name}={n}" for name, n in sizes.items()))
    run("iverilog", *options, ROOT / "tests/support/four_state_bench.v", *rtl.files, cwd=folder)

    printed = defaultdict(list)
    for line in run("vvp", "a.out", cwd=folder).stdout.splitlines():
        printed[line.split()[0]].append(line.split()[1])
    assert printed["word"] == reply
    return printed
