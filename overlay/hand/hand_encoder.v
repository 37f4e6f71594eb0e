// ByteEncode (FIPS 203, Algorithm 5) with a shift register (Xing & Li, 3.5), a pair a cycle.
//
//   cycle 0  the pair enters at the top
//         1  a word is picked, if the pair completed one
//         2  `word`
module hand_encoder (
    input  wire        clk,
    input  wire        clear,
    input  wire        sets_width,  // before a polynomial, and long after the last
    input  wire [ 3:0] new_width,
    input  wire        pair_valid,
    input  wire [23:0] pair,
    output reg         word_valid,
    output reg  [31:0] word
);
  reg [53:0] bits;
  reg [3:0] width;
  reg [3:0] waiting;  // at the top and in no word yet, in units of two bits
  reg completed;

  wire [61:0] window = {bits, 8'b0};

  always @(posedge clk) begin
    if (sets_width) width <= new_width;
    completed <= 1'b0;
    if (pair_valid) begin
      case (width)
        4'd1: bits <= {pair[12], pair[0], bits[53:2]};
        4'd4: bits <= {pair[15:12], pair[3:0], bits[53:8]};
        4'd5: bits <= {pair[16:12], pair[4:0], bits[53:10]};
        4'd10: bits <= {pair[21:12], pair[9:0], bits[53:20]};
        4'd11: bits <= {pair[22:12], pair[10:0], bits[53:22]};
        default: bits <= {pair, bits[53:24]};
      endcase
      {completed, waiting} <= {1'b0, waiting} + {1'b0, width};
    end
    word <= window[{1'b0, ~waiting, 1'b0}+:32];
    word_valid <= completed;
    if (clear) {waiting, completed, word_valid} <= 6'b0;
  end
endmodule
