// A FIFO in distributed RAM, which is denser than shift registers but needs two pointers.
module hls_fifo_lutram #(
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
  localparam [31:0] NEARLY_FULL = DEPTH - 1;
  (* ram_style = "distributed" *) reg [WIDTH-1:0] words[0:(1<<BITS)-1];
  reg [BITS-1:0] head, tail;
  wire [BITS-1:0] used = tail - head;

  assign dout = words[head];

  always @(posedge clk) begin
    if (write) words[tail] <= din;
    if (rst) begin
      head <= 0;
      tail <= 0;
      empty_n <= 1'b0;
      full_n <= 1'b1;
    end else begin
      if (write) tail <= tail + 1'b1;
      if (read) head <= head + 1'b1;
      if (write != read) begin
        empty_n <= write || (DEPTH > 1 && used != 1);
        full_n  <= read || used != NEARLY_FULL[BITS-1:0];
      end
    end
  end
endmodule
