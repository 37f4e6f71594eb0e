// The unified butterfly (Xing & Li, 3.1): adders before and after one multiplier, all mod q.
//
//   u = a, or a + b if `sums`, halved if `halves`
//   p = w b, or w (b - a) if `subtracts`
//   x, y = u, p, or u - p, u + p if `crosses`
//
// With `compresses`, p is that product over q, rounded. With `decompresses`, it is over 2^11.
//
//   cycle 0    operands and mode arrive; the first adders
//         1    the product, in a DSP; the halving
//         2-5  the reduction
//         6    the second adders
//         7    x and y
module hand_butterfly (
    input  wire        clk,
    input  wire [11:0] a,
    input  wire [11:0] b,
    input  wire [11:0] w,
    input  wire        sums,
    input  wire        halves,
    input  wire        subtracts,
    input  wire        crosses,
    input  wire        compresses,
    input  wire        decompresses,
    output reg  [11:0] x,
    output reg  [11:0] y
);
  localparam [11:0] HALF = 12'd1665;  // of 1, mod q

  reg [11:0] u_1, u_2, u, crossing_u, v_1, w_1;
  reg [23:0] product;
  reg halves_1, crossed;
  reg [2:1] compressed, decompressed;

  wire [11:0] sum, difference, u_5, p, next_x, next_y;
  wire crosses_5;
  wire [23:0] rounding = compressed[1] ? 24'd1664 : decompressed[1] ? 24'd1024 : 24'd0;

  hand_add first_sum (.a(a), .b(sums ? b : 12'd0), .sum(sum));
  hand_subtract first_difference (.a(b), .b(subtracts ? a : 12'd0), .difference(difference));
  hand_barrett reducer (
      .clk(clk), .value(product), .divides(compressed[2]), .shifts(decompressed[2]), .result(p)
  );
  hand_delay #(12, 3) u_line (.clk(clk), .clear(1'b0), .in(u_2), .out(u_5));
  hand_delay #(1, 5) mode_line (.clk(clk), .clear(1'b0), .in(crosses), .out(crosses_5));
  hand_subtract second_difference (.a(u), .b(crossed ? p : 12'd0), .difference(next_x));
  hand_add second_sum (.a(p), .b(crossing_u), .sum(next_y));

  always @(posedge clk) begin
    {u_1, v_1, w_1, halves_1} <= {sum, difference, w, halves};
    compressed <= {compressed[1], compresses};
    decompressed <= {decompressed[1], decompresses};

    product <= w_1 * v_1 + rounding;  // in this order, v's last adder stays out of the DSP
    u_2 <= (halves_1 && u_1[0] ? HALF : 12'd0) + (halves_1 ? u_1 >> 1 : u_1);

    {u, crossing_u, crossed} <= {u_5, crosses_5 ? u_5 : 12'd0, crosses_5};
    {x, y} <= {next_x, next_y};
  end
endmodule
