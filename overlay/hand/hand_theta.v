// What theta adds to each lane of a column (FIPS 202, Algorithm 1). Lane (x, y) of the state is the
// 64 bits at 64 (x + 5 y), and `effect` is laid out alike. Combinational.
module hand_theta (
    input  wire [1599:0] state,
    output wire [ 319:0] effect
);
  wire [319:0] parity = state[0+:320] ^ state[320+:320] ^ state[640+:320] ^ state[960+:320]
      ^ state[1280+:320];

  genvar x;
  generate
    for (x = 0; x < 5; x = x + 1) begin : columns
      wire [63:0] right = parity[64*((x+1)%5)+:64];
      assign effect[64*x+:64] = parity[64*((x+4)%5)+:64] ^ {right[62:0], right[63]};
    end
  endgenerate
endmodule
