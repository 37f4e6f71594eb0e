// A FIFO in shift-register LUTs: one counter, and a LUT for each bit of up to 32 words.
module hls_fifo_srl #(
    parameter WIDTH = 1,
    parameter DEPTH = 2
) (
    input  wire             clk,
    input  wire             rst,
    input  wire [WIDTH-1:0] din,
    output reg              full_n,
    input  wire             write,
    output wire [WIDTH-1:0] dout,
    output reg              empty_n,
    input  wire             read
);
  localparam BITS = DEPTH > 2 ? $clog2(DEPTH) : 1;
  localparam [31:0] NEARLY_FULL = DEPTH - 2;
  reg [BITS-1:0] head;  // one less than the number of words

  genvar b;
  generate
    for (b = 0; b < WIDTH; b = b + 1) begin : column
      reg [(1<<BITS)-1:0] taps;
      always @(posedge clk) if (write) taps <= {taps[(1<<BITS)-2:0], din[b]};
      assign dout[b] = taps[head];
    end
  endgenerate

  always @(posedge clk)
    if (rst) begin
      head <= {BITS{1'b1}};
      empty_n <= 1'b0;
      full_n <= 1'b1;
    end else if (write != read) begin
      head <= head + {{BITS - 1{read}}, 1'b1};
      empty_n <= write || head != 0;
      full_n <= read || head != NEARLY_FULL[BITS-1:0];
    end
endmodule
