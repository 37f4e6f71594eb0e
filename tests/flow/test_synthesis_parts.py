"""Cells by instance, on a design whose cells can be counted by eye."""

from kemflow.flow import synthesis
from kemflow.flow.lowering import Rtl

NESTED = """
module stage #(parameter W = 1) (input clk, input [W-1:0] d, output reg [W-1:0] q);
  always @(posedge clk) q <= d;
endmodule
module gate(input a, input b, output y);
  assign y = a ^ b;
endmodule
module pair(input clk, input [9:0] d, output [7:0] q);
  wire x, y;
  gate one(d[7], d[8], x);
  gate two(x, d[9], y);
  stage #(3) low(clk, d[2:0], q[2:0]);
  stage #(5) high(clk, {y, d[6:3]}, q[7:3]);
endmodule
module top(input clk, input rst_n, input [13:0] d, output [11:0] q, output reg own);
  pair nested(clk, d[9:0], q[7:0]);
  for (genvar i = 0; i < 2; i = i + 1) begin : lane
    stage #(2) flat(clk, d[10 + 2 * i +: 2], q[8 + 2 * i +: 2]);
  end
  always @(posedge clk) own <= rst_n;
endmodule
"""


def test_an_instance_counts_with_everything_under_it_and_the_top_keeps_its_own(tmp_path):
    (tmp_path / "top.v").write_text(NESTED)
    parts = synthesis.synthesise_parts(Rtl(tmp_path, "top", "", [], {}))
    # The two gates share a LUT only if nothing under `nested` keeps them apart.
    assert {name: (cells.lut, cells.ff) for name, cells in parts.items()} == {
        "nested": (1, 8),
        "lane[0].flat": (0, 2),
        "lane[1].flat": (0, 2),
        synthesis.GLUE: (0, 1),
    }
