"""The profiler's instruments, in a network written in the manner of Vitis's Verilog."""

import re
import struct

import pytest

from kemflow import ToolError
from kemflow.amd import hls_verilog
from kemflow.flow import vitis, vitis_probes
from kemflow.flow.lowering import Rtl
from kemflow.measure.profiling import analysis
from kemflow.measure.profiling.trace import Replay
from kemflow.sim import programs

# `slow` takes a word in every fourth cycle, so the FIFO fills and `quick` is blocked.
MODULES = {
    "kemflow_core": """module kemflow_core (ap_clk, ap_rst_n, s_axis_TDATA, s_axis_TVALID,
  s_axis_TREADY, m_axis_TDATA, m_axis_TVALID, m_axis_TREADY);
input ap_clk, ap_rst_n, s_axis_TVALID, m_axis_TREADY;
input [63:0] s_axis_TDATA;
output s_axis_TREADY, m_axis_TVALID;
output [63:0] m_axis_TDATA;
wire link_full_n, link_empty_n, quick_U0_out_r_write, slow_U0_in_r_read;
wire [63:0] link_dout;
kemflow_core_quick quick_U0(
    .s_axis_TVALID(s_axis_TVALID),
    .s_axis_TREADY(s_axis_TREADY),
    .out_r_full_n(link_full_n),
    .out_r_write(quick_U0_out_r_write)
);
kemflow_core_slow slow_U0(
    .ap_clk(ap_clk),
    .in_r_empty_n(link_empty_n),
    .in_r_read(slow_U0_in_r_read),
    .m_axis_TVALID(m_axis_TVALID),
    .m_axis_TREADY(m_axis_TREADY)
);
kemflow_core_fifo_w64_d4_S link_U(
    .clk(ap_clk),
    .if_din(s_axis_TDATA),
    .if_full_n(link_full_n),
    .if_write(quick_U0_out_r_write),
    .if_dout(link_dout),
    .if_empty_n(link_empty_n),
    .if_read(slow_U0_in_r_read)
);
assign m_axis_TDATA = link_dout;
endmodule //kemflow_core
""",
    "kemflow_core_quick": """module kemflow_core_quick (input s_axis_TVALID, out_r_full_n,
  output s_axis_TREADY, out_r_write);
assign {s_axis_TREADY, out_r_write} = {out_r_full_n, s_axis_TVALID};
reg out_r_blk_n;
always @ (*) begin
    if (s_axis_TVALID) begin
        out_r_blk_n = out_r_full_n;
    end else out_r_blk_n = 1'b1;
end
endmodule
""",
    "kemflow_core_slow": """module kemflow_core_slow (input ap_clk, in_r_empty_n, m_axis_TREADY,
  output in_r_read, m_axis_TVALID);
reg [1:0] turn = 0;
always @(posedge ap_clk) turn <= turn + 1;
wire ap_enable_reg_pp0_iter2 = turn == 1;
assign m_axis_TVALID = ap_enable_reg_pp0_iter2 && in_r_empty_n;
assign in_r_read = m_axis_TVALID && m_axis_TREADY;
reg in_r_blk_n;
always @ (*) begin
    if ((ap_enable_reg_pp0_iter2 == 1'b1)) begin
        in_r_blk_n = in_r_empty_n;
    end else in_r_blk_n = 1'b1;
end
endmodule
""",
    "kemflow_core_fifo_w64_d4_S": """module kemflow_core_fifo_w64_d4_S (
  input clk, if_write, if_read, input [63:0] if_din,
  output [63:0] if_dout, output if_full_n, if_empty_n);
reg [63:0] words[0:3];
reg [2:0] head = 0, tail = 0;
assign {if_full_n, if_empty_n, if_dout} = {(tail ^ head) != 3'd4, tail != head, words[head[1:0]]};
always @(posedge clk) begin
    if (if_write && if_full_n) {words[tail[1:0]], tail} <= {if_din, tail + 3'd1};
    if (if_read && if_empty_n) head <= head + 3'd1;
end
endmodule
""",
}


def with_kpn():
    """The same, with the tasks and FIFOs one module down, where the reset is active high."""
    network = MODULES["kemflow_core"]
    header, ports = network.partition("wire link")[0], re.findall(r"[sm]_axis_\w+", network)
    pins = "".join(f"    .{port}({port}),\n" for port in dict.fromkeys(ports))
    top = f"""{header}wire ap_rst_n_inv = ~ap_rst_n;
kemflow_core_KPN KPN_U0(
{pins}    .ap_clk(ap_clk),
    .ap_rst(ap_rst_n_inv)
);
endmodule //kemflow_core
"""
    network = network.replace("ap_rst_n", "ap_rst").replace("core (", "core_KPN (")
    return MODULES | {"kemflow_core": top, "kemflow_core_KPN": network}


@pytest.mark.parametrize("modules", [MODULES, with_kpn()], ids=["in the top", "in KPN"])
def test_the_trace_and_the_limits(flow, tmp_path, modules):
    for name, text in modules.items():
        (tmp_path / f"{name}.v").write_text(text)
    for name, data in hls_verilog.standalone_core(tmp_path, "kemflow_core").items():
        (tmp_path / name).write_bytes(data)
    program = programs.rtl_server(vitis.with_probes(Rtl(tmp_path, "kemflow_core", "", [], {})))
    words = struct.pack("<20Q", *range(20))
    replay = Replay(program, words, words)

    streams = replay.trace()
    ends = [(s.name, s.writer, s.reader) for s in streams]
    assert ends == [("s_axis", None, "quick"), ("m_axis", "slow", None), ("link", "quick", "slow")]
    assert [(s.written.sum(), s.read.sum()) for s in streams] == [(20, 20)] * 3
    link = streams[2]
    assert (link.depth, link.levels.max(), link.reader_stage) == (4, 4, 2)
    assert (analysis.timelines(streams)["quick"] == analysis.State.BLOCKED).sum() > 30
    assert "slow" in {part.process for part in analysis.critical_chain(streams)}
    assert replay.cycles({"link": 1}) == replay.cycles({}) == len(link.read)
    assert replay.cycles({"link": 0}) is None


def test_a_top_of_another_shape_is_refused():
    with pytest.raises(ToolError, match="cannot profile"):
        vitis_probes.instrumented(MODULES["kemflow_core"].replace("fifo_w64_d4", "queue"), MODULES)
