// The register on a port: data and valid come from flip-flops, and ready passes through.
module hls_fifo_port #(
    parameter WIDTH = 1
) (
    input  wire             clk,
    input  wire             rst,
    input  wire [WIDTH-1:0] din,
    output wire             full_n,
    input  wire             write,
    output reg  [WIDTH-1:0] dout,
    output reg              empty_n,
    input  wire             read
);
  assign full_n = !empty_n || read;

  initial dout = 0;  // or Yosys may move a table that it addresses to before it

  always @(posedge clk) begin
    if (full_n) dout <= din;
    if (rst) empty_n <= 1'b0;
    else if (full_n) empty_n <= write;
  end
endmodule
