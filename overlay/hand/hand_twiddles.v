// The butterflies' factors, in three tables of 128 in the order of their use.
//
//   0  the NTT's (FIPS 203, Algorithm 9), negated because a butterfly subtracts to give x
//   1  the inverse's (Algorithm 10), halved: seven halvings stand for its last scaling
//   2  the point-wise product's (Algorithm 11)
//
// `factor` follows its address by a cycle.
module hand_twiddles #(
    parameter TABLES = 3
) (
    input  wire                          clk,
    input  wire [$clog2(128*TABLES)-1:0] address,
    output wire [                  11:0] factor
);
  localparam Q = 3329, ZETA = 17, HALF = (Q + 1) / 2;

  // zeta^BitRev7(i)
  function integer root(input integer i);
    integer place, square;
    begin
      root = 1;
      square = ZETA;
      for (place = 6; place >= 0; place = place - 1) begin
        if (i[place]) root = root * square % Q;
        square = square * square % Q;
      end
    end
  endfunction

  function [11:0] entry(input integer i);
    reg [19:0] unused_zeros;
    case (i / 128)
      0: {unused_zeros, entry} = Q - root(i + 1);
      1: {unused_zeros, entry} = root(255 - i) * HALF % Q;
      default: {unused_zeros, entry} = root(i) * root(i) % Q * ZETA % Q;
    endcase
  endfunction

  // A page is a LUT and a register for each bit. As one table, it maps to more LUTs.
  wire [11:0] of_page[0:2*TABLES-1];
  reg [$clog2(2*TABLES)-1:0] wanted_page;

  assign factor = of_page[wanted_page];

  always @(posedge clk) wanted_page <= address[$clog2(128*TABLES)-1:6];

  genvar page;
  generate
    for (page = 0; page < 2 * TABLES; page = page + 1) begin : pages
      reg [11:0] factors[0:63];
      reg [11:0] found;
      integer at;
      initial for (at = 0; at < 64; at = at + 1) factors[at] = entry(64 * page + at);
      always @(posedge clk) found <= factors[address[5:0]];
      assign of_page[page] = found;
    end
  endgenerate
endmodule
