// A FIFO in block RAM. A word takes three cycles: the RAM, its output register, then dout.
module hls_fifo_bram #(
    parameter WIDTH = 1,
    parameter DEPTH = 2
) (
    input  wire             clk,
    input  wire             rst,
    input  wire [WIDTH-1:0] din,
    output reg              full_n,
    input  wire             write,
    output reg  [WIDTH-1:0] dout,
    output reg              empty_n,
    input  wire             read
);
  localparam BITS = DEPTH > 2 ? $clog2(DEPTH) : 1;
  localparam [31:0] ALL = DEPTH, NEARLY_FULL = DEPTH - 1;
  // A word is never fetched in the cycle that writes it.
  (* ram_style = "block", no_rw_check *) reg [WIDTH-1:0] words[0:(1<<BITS)-1];
  reg [BITS-1:0] head, tail;
  reg [WIDTH-1:0] fetched;
  reg any_stored, any_fetched;
  wire [BITS-1:0] used = tail - head;
  wire advance = !empty_n || read;
  wire fetch = any_stored && (advance || !any_fetched);

  always @(posedge clk) begin
    if (write) words[tail] <= din;
    if (fetch) fetched <= words[head];
    if (advance) dout <= fetched;
    if (rst) begin
      head <= 0;
      tail <= 0;
      any_stored <= 1'b0;
      any_fetched <= 1'b0;
      empty_n <= 1'b0;
      full_n <= 1'b1;
    end else begin
      if (write) tail <= tail + 1'b1;
      if (fetch) head <= head + 1'b1;
      if (write != fetch) any_stored <= write || (DEPTH > 1 && used != 1);
      // Room shows a cycle after the fetch that makes it, which keeps `read` out of this logic.
      full_n <= !(any_stored && used == ALL[BITS-1:0]) && !(write && used == NEARLY_FULL[BITS-1:0]);
      any_fetched <= fetch || (any_fetched && !advance);
      if (advance) empty_n <= any_fetched;
    end
  end
endmodule
