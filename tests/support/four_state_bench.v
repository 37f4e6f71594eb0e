// Runs request.hex from power-on, with every register and RAM unknown unless the Verilog gives it a
// first value. It prints each reply word, and with HAND_RTL the cycles of each arithmetic pass.
module four_state_bench;
  parameter REQUEST_WORDS = 1, REPLY_WORDS = 1;

  reg clk = 0, rst_n = 0;
  reg [63:0] request[0:REQUEST_WORDS-1];
  integer sent = 0, received = 0, cycles = 0;
  wire [63:0] word;
  wire ready, valid;
  wire offers = rst_n && sent < REQUEST_WORDS;

  kemflow_core core (
      .clk(clk), .rst_n(rst_n), .s_axis_tdata(request[sent]), .s_axis_tvalid(offers),
      .s_axis_tready(ready), .m_axis_tdata(word), .m_axis_tvalid(valid), .m_axis_tready(1'b1)
  );

  initial $readmemh("request.hex", request);
  always #1 clk = !clk;

  always @(posedge clk) begin
    rst_n <= 1;
    if (offers && ready) sent <= sent + 1;
    if (valid) $display("word %h", word);
    if (valid) received <= received + 1;
`ifdef HAND_RTL
    cycles <= core.pass_runs ? cycles + 1 : 0;
    if (core.pass_finished) begin
      $display("%0s %0d", core.forward ? "forward" : core.inverse ? "inverse"
               : core.multiplies ? "product" : "other", cycles + 1);
    end
`endif
    if (received == REPLY_WORDS || $time > 100000) $finish;
  end
endmodule
