// ByteDecode (FIPS 203, Algorithm 6), a pair a cycle. 12-bit values are reduced mod q. Those of a
// ciphertext are scaled to 11 bits, so that one shift serves every Decompress.
//
//   cycle 0  `take`
//         1  `pair`, or `message` if the width is 1
module hand_decoder (
    input  wire        clk,
    input  wire        clear,
    input  wire [ 3:0] width,
    input  wire [31:0] word,
    output wire        word_used,
    input  wire        take,
    output reg  [23:0] pair,
    output wire [ 1:0] message,     // zero unless it was taken
    output reg         unreduced    // some 12-bit value was not below q (7.2)
);
  localparam [11:0] Q = 12'd3329;

  reg [3:0] taken_width;  // 0 if nothing was taken
  wire [23:0] bits;
  wire [12:0] even_less = {1'b0, bits[11:0]} - {1'b0, Q};
  wire [12:0] odd_less = {1'b0, bits[23:12]} - {1'b0, Q};

  hand_unpack unpack (
      .clk(clk), .clear(clear), .width(width), .word(word), .word_used(word_used),
      .take(take), .bits(bits)
  );

  assign message = taken_width == 4'd1 ? bits[23:22] : 2'b0;

  always @* begin
    case (taken_width)
      4'd4: pair = {1'b0, bits[23:20], 8'b0, bits[19:16], 7'b0};
      4'd5: pair = {1'b0, bits[23:19], 7'b0, bits[18:14], 6'b0};
      4'd10: pair = {1'b0, bits[23:14], 2'b0, bits[13:4], 1'b0};
      4'd11: pair = {1'b0, bits[23:13], 1'b0, bits[12:2]};
      default:
      pair = {odd_less[12] ? bits[23:12] : odd_less[11:0], even_less[12] ? bits[11:0] : even_less[11:0]};
    endcase
  end

  always @(posedge clk) begin
    taken_width <= take && !clear ? width : 4'd0;
    if (taken_width == 4'd12 && !(even_less[12] && odd_less[12])) unreduced <= 1'b1;
    if (clear) unreduced <= 1'b0;
  end
endmodule
