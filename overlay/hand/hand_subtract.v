// a - b mod q, for a and b below q. Combinational.
module hand_subtract (
    input  wire [11:0] a,
    input  wire [11:0] b,
    output wire [11:0] difference
);
  wire [12:0] whole = {1'b0, a} - {1'b0, b};

  assign difference = whole[11:0] + (whole[12] ? 12'd3329 : 12'd0);
endmodule
