"""Stands in for a launcher of AMD's: launcher.py PROGRAM VERSION [ARGUMENT...].

It takes only the arguments that the real one documents. STANDIN_FAULT makes it misbehave.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).parent
program, version, *arguments = sys.argv[1:]
fault = os.environ.get("STANDIN_FAULT", "")
GRAMMAR = {
    "vitis_hls": ("-version", r"-f (\S+)", "vitis_hls.tcl"),
    "vitis-run": ("--version", r"--mode hls --tcl (\S+)", "vitis_hls.tcl"),
    "vivado": (
        "-version",
        r"-mode batch(?: -no(?:journal|log|trace))* -source (\S+)",
        "vivado.tcl",
    ),
    "v++": ("--version", None, None),
}
version_option, pattern, commands = GRAMMAR[program]


def fail(message):
    print(f"ERROR: [{program}] {message}")
    sys.exit(1)


def link():
    flag, *rest, kernel = arguments
    options = dict(zip(rest[::2], rest[1::2], strict=True))
    if flag != "--link" or options.keys() - {
        *("--target", "--platform", "--config", "--report_dir", "--output")
    }:
        fail(f"unknown option in {arguments}")
    lines = r"\[connectivity\]\nnk=\w+:\d+\n\[clock\]\n(freqHz=\d+:\w+\.ap_clk\n)+"
    if not Path(kernel).is_file() or not re.fullmatch(lines, Path(options["--config"]).read_text()):
        fail("bad kernel or configuration")
    print("[10:00:00] Run run_link: Step vpl: Started")
    reports = Path(options["--report_dir"], "link/imp")
    reports.mkdir(parents=True)
    Path("link.tcl").write_text(
        f"set period_ns 10\nreport_timing_summary -file {reports}/x_timing_summary_routed.rpt"
    )
    subprocess.run([os.environ["STANDIN_TCLSH"], HERE / "vivado.tcl", "link.tcl"], check=True)
    shutil.copy(kernel, options["--output"])
    print(f"INFO: [v++ 60-586] Created {options['--output']}")


if arguments == [version_option]:
    print(f"****** {program} v{version} (64-bit)")
    sys.exit(0)
with Path("launches.txt").open("a") as record:
    print(program, *arguments, sep="\t", file=record)
if re.search(r"[^\w./-]", str(Path.cwd())):
    fail("Project/solution path contains an illegal character")
if fault == "crash":
    os.kill(os.getpid(), signal.SIGKILL)
elif fault == "hang":
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # which the child inherits
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"])
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    print(f"pids {os.getpid()} {child.pid}\nkemflow: phase waiting", flush=True)
    time.sleep(300)
elif fault == "silence":
    sys.exit(0)
elif program == "v++":
    link()
elif match := re.fullmatch(pattern, " ".join(arguments)):
    command = [os.environ["STANDIN_TCLSH"], HERE / commands, match[1]]
    variables = {**os.environ, "STANDIN_VERSION": version, "STANDIN_PYTHON": sys.executable}
    status = subprocess.run(command, env=variables, check=False).returncode
    sys.exit(0 if program == "vitis_hls" else status)  # as some releases do after an error
else:
    fail(f"unknown option in {arguments}")
