// Stands in for the core, so that the shell alone is under test: it returns each word inverted.
module kemflow_core (
    input  wire        clk,
    input  wire        rst_n,
    input  wire [63:0] s_axis_tdata,
    input  wire        s_axis_tvalid,
    output wire        s_axis_tready,
    output reg  [63:0] m_axis_tdata,
    output reg         m_axis_tvalid,
    input  wire        m_axis_tready
);
  reg stalled = 1'b0;  // the bench drives it

  assign s_axis_tready = !stalled && (!m_axis_tvalid || m_axis_tready);

  always @(posedge clk) begin
    if (m_axis_tready) m_axis_tvalid <= 1'b0;
    if (s_axis_tvalid && s_axis_tready) {m_axis_tvalid, m_axis_tdata} <= {1'b1, ~s_axis_tdata};
    if (!rst_n) m_axis_tvalid <= 1'b0;
  end
endmodule
