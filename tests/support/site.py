"""A machine with stand-ins for AMD's tools."""

import json
import os
import shlex
import sys
from pathlib import Path

from support import ROOT, kemflow_command

STANDINS = ROOT / "tests/support/standins"


class Site:
    """A machine that has stand-ins for AMD's tools, and nothing else on its path."""

    def __init__(self, folder, tclsh):
        self.folder, self.bin = folder, folder / "Xilinx [2] tools"
        self.bin.mkdir()
        self.environment = {
            **os.environ,
            "PATH": str(self.bin),
            "KEMFLOW_CACHE": str(folder / "cache"),
            "TMPDIR": str(folder),
            "STANDIN_TCLSH": tclsh,
        }

    def install(self, version, *programs):
        for program in programs:
            command = [sys.executable, "-S", str(STANDINS / "launcher.py"), program, version]
            (self.bin / program).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
            (self.bin / program).chmod(0o755)
        return self

    def with_open_tools(self):
        """Shares the tests' cache, so that the core is lowered once."""
        self.environment["PATH"] += os.pathsep + os.environ["PATH"]
        del self.environment["KEMFLOW_CACHE"]
        self.environment |= {k: v for k, v in os.environ.items() if k == "KEMFLOW_CACHE"}
        return self

    def kemflow(self, *arguments, fault="", **variables):
        environment = {**self.environment, "STANDIN_FAULT": fault, **variables}
        self.done = kemflow_command(*arguments, env=environment, cwd=self.folder)
        return self.done

    def report(self, *arguments, **options):
        done = self.kemflow(*arguments, "--json", **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    @property
    def run_folder(self):
        """Of the last tool that the last command ran."""
        return Path(self.done.stderr.rpartition("its log is ")[2].partition("\n")[0]).parent

    def recorded(self, name="calls.txt"):
        return [line.split("\t") for line in (self.run_folder / name).read_text().splitlines()]


# The habits of Vitis's Verilog: `#0`, memory files and monitors. The words pass through the ROM.
WRAPPER = """`timescale 1 ns / 1 ps
(* CORE_GENERATION_INFO="kemflow_core_kemflow_core,hls_ip" *)
module kemflow_core (
        s_axis_TDATA, m_axis_TDATA, ap_clk, ap_rst_n,
        s_axis_TVALID, s_axis_TREADY, m_axis_TVALID, m_axis_TREADY
);
input [63:0] s_axis_TDATA;
output [63:0] m_axis_TDATA;
input ap_clk, ap_rst_n, s_axis_TVALID, m_axis_TREADY;
output s_axis_TREADY, m_axis_TVALID;
reg [63:0] rom0[0:1];
reg one;
initial begin
#0 one = 1'b1;
    $readmemh("./kemflow_core_mask_ROM_AUTO_1R.dat", rom0);
end
lowered_core core (.clk(ap_clk), .rst_n(ap_rst_n),
  .s_axis_tdata(s_axis_TDATA ^ rom0[one] ^ 64'hfedcba9876543210), .s_axis_tvalid(s_axis_TVALID),
  .s_axis_tready(s_axis_TREADY), .m_axis_tdata(m_axis_TDATA), .m_axis_tvalid(m_axis_TVALID),
  .m_axis_tready(m_axis_TREADY));
// synthesis translate_off
`include "kemflow_core_hls_deadlock_kernel_monitor_top.vh"
// synthesis translate_on
endmodule //kemflow_core
"""
