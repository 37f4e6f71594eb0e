// One round of Keccak-f[1600] (FIPS 202, section 3). Lane (x, y) is the 64 bits at 64 (x + 5 y).
// Combinational.
module hand_keccak_round (
    input  wire [1599:0] state,
    input  wire [   4:0] round,
    output wire [1599:0] next
);
  // Algorithm 2.
  function integer rho(input integer lane);
    integer t, at;
    begin
      rho = 0;
      at  = 1;
      for (t = 0; t < 24; t = t + 1) begin
        if (at == lane) rho = (t + 1) * (t + 2) / 2 % 64;
        at = pi(at);
      end
    end
  endfunction

  // Algorithm 3: where a lane goes.
  function integer pi(input integer lane);
    pi = lane / 5 + 5 * ((2 * (lane % 5) + 3 * (lane / 5)) % 5);
  endfunction

  wire [63:0] parity[0:4];
  wire [63:0] moved[0:24];
  wire [63:0] constant;

  hand_round_constant iota (.round(round), .constant(constant));

  genvar i;
  generate
    for (i = 0; i < 5; i = i + 1) begin : columns
      assign parity[i] = state[64*i+:64] ^ state[64*(i+5)+:64] ^ state[64*(i+10)+:64]
          ^ state[64*(i+15)+:64] ^ state[64*(i+20)+:64];
    end
    for (i = 0; i < 25; i = i + 1) begin : lanes
      localparam ROW = i / 5 * 5, TURN = rho(i), PLACE = pi(i);
      wire [63:0] right = parity[(i+1)%5];
      wire [63:0] theta = state[64*i+:64] ^ parity[(i+4)%5] ^ {right[62:0], right[63]};
      wire [63:0] chi = moved[i] ^ ~moved[ROW+(i+1)%5] & moved[ROW+(i+2)%5];

      assign moved[PLACE] = theta << TURN | theta >> 64 - TURN;
      assign next[64*i+:64] = i == 0 ? chi ^ constant : chi;
    end
  endgenerate
endmodule
