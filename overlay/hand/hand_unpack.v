// Cuts 32-bit words into pairs of `width`-bit values (Xing & Li, 3.5). The word stays on offer
// until `word_used`, and its upper bits are kept for a pair that ends in the next.
//
//   cycle 0  `take`, while a word is on offer
//         1  `bits` has the pair at its top
module hand_unpack (
    input  wire        clk,
    input  wire        clear,
    input  wire [ 3:0] width,  // up to 12; it changes only between words
    input  wire [31:0] word,
    output wire        word_used,
    input  wire        take,
    output reg  [23:0] bits
);
  reg [21:0] kept;
  reg [3:0] last_end;  // where the last pair ended, in units of two bits

  wire [53:0] window = {word, kept};
  wire [3:0] this_end = last_end + width;

  assign word_used = take && width > ~this_end;

  always @(posedge clk) begin
    bits <= window[{1'b0, this_end, 1'b0}+:24];
    if (word_used) kept <= word[31:10];
    if (take) last_end <= this_end;
    if (clear) last_end <= 4'd15;
  end
endmodule
