// A round of Keccak-f[1600] after theta: rho, pi, chi and iota (FIPS 202, 3.2). Combinational.
module hand_rho_to_iota (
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

  wire [63:0] moved[0:24];
  wire [63:0] constant;

  hand_round_constant iota (.round(round), .constant(constant));

  genvar i;
  generate
    for (i = 0; i < 25; i = i + 1) begin : lanes
      localparam ROW = i / 5 * 5, TURN = rho(i), PLACE = pi(i);
      wire [63:0] lane = state[64*i+:64];
      wire [63:0] chi = moved[i] ^ ~moved[ROW+(i+1)%5] & moved[ROW+(i+2)%5];

      assign moved[PLACE] = lane << TURN | lane >> 64 - TURN;
      assign next[64*i+:64] = i == 0 ? chi ^ constant : chi;
    end
  endgenerate
endmodule
