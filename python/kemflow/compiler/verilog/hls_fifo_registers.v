// A FIFO of one or two words in flip-flops. With one, it passes a word every other cycle.
module hls_fifo_registers #(
    parameter WIDTH = 1,
    parameter DEPTH = 2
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
  reg [WIDTH-1:0] spare;
  reg spare_used;
  wire advance = !empty_n || read;

  assign full_n = DEPTH == 1 ? !empty_n : !spare_used;

  initial dout = 0;  // or Yosys may move a table that it addresses to before it

  always @(posedge clk) begin
    if (full_n) spare <= din;
    if (advance) dout <= DEPTH == 1 || full_n ? din : spare;
    if (rst) begin
      empty_n <= 1'b0;
      spare_used <= 1'b0;
    end else begin
      if (advance) empty_n <= write || spare_used;
      spare_used <= DEPTH > 1 && !advance && (write || spare_used);
    end
  end
endmodule
