// a + b mod q, for a and b below q. Combinational.
module hand_add (
    input  wire [11:0] a,
    input  wire [11:0] b,
    output wire [11:0] sum
);
  wire [12:0] whole = {1'b0, a} + {1'b0, b};
  wire [12:0] less = whole - 13'd3329;

  assign sum = less[12] ? whole[11:0] : less[11:0];
endmodule
