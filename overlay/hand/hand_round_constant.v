// The constant of a round of Keccak-f[1600] (FIPS 202, Algorithms 5 and 6), or zero past the
// last round. Combinational.
module hand_round_constant (
    input  wire [ 4:0] round,
    output reg  [63:0] constant
);
  localparam [7:0] TAPS = 8'h71;  // x^8 + x^6 + x^5 + x^4 + 1

  function [223:0] lfsr_output(input integer length);
    integer t;
    reg [7:0] lfsr;
    begin
      lfsr_output = 224'b0;
      lfsr = 8'd1;
      for (t = 0; t < length; t = t + 1) begin
        lfsr_output[t%7*32+t/7] = lfsr[0];
        lfsr = lfsr << 1 ^ (lfsr[7] ? TAPS : 8'd0);
      end
    end
  endfunction

  localparam [223:0] BY_PLACE = lfsr_output(7 * 24);

  integer place;
  always @* begin
    constant = 64'b0;
    for (place = 0; place < 7; place = place + 1) begin
      constant[2**place-1] = BY_PLACE[{place[2:0], round}];
    end
  end
endmodule
