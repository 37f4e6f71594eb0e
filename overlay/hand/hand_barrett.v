// Division by q = 3329 with shifts and additions (Xing & Li, Algorithm 4), for values up to
// (q - 1)^2. 2^24 / q is nearly 2^12 + 2^10 - 2^6 - 2^4. Three guard bits, which the paper lacks,
// leave the estimate exact or one too low, so that one correction is enough.
//
//   cycle 0  `value` and its mode arrive; the positive and the negative terms are added up
//         1  the estimate
//         2  the rest, below 2 q
//         3  the correction
//         4  `result`
module hand_barrett (
    input  wire        clk,
    input  wire [23:0] value,
    input  wire        divides,  // give value / q, for Compress, and not value mod q
    input  wire        shifts,   // give value / 2^11, for Decompress
    output reg  [11:0] result
);
  localparam [12:0] Q = 13'd3329;

  // 13 x mod 32, since q = 13 * 2^8 + 1. As a table it takes no carry chain.
  function [4:0] times_13(input [4:0] x);
    integer i;
    begin
      times_13 = 5'd0;
      for (i = 0; i < 32; i = i + 1) if (x == i[4:0]) times_13 = 5'd13 * i[4:0];
    end
  endfunction

  reg [14:0] plus;
  reg [9:0] minus;
  reg [11:0] estimate, quotient;
  reg [12:0] low_1, low_2, rest;
  reg [3:1] divided;

  wire [2:0] unused_guard_bits;
  wire [11:0] estimated;
  wire [12:0] less = rest - Q;

  assign {estimated, unused_guard_bits} = plus - {5'b0, minus};

  always @(posedge clk) begin
    divided <= {divided[2:1], divides};

    plus <= shifts ? 15'd0 : value[23:9] + {2'b0, value[23:11]};
    minus <= shifts ? 10'd0 : {1'b0, value[23:15]} + {3'b0, value[23:17] + 7'd4};
    low_1 <= shifts ? value[23:11] : value[12:0];

    estimate <= estimated;
    low_2 <= low_1;

    // An estimate of -1 needs its sign in the 13th bit. No other reaches 0xe00.
    rest <= low_2 - {{&estimate[11:9], estimate[11:8]} + times_13(estimate[4:0]), estimate[7:0]};
    quotient <= estimate;

    if (divided[3]) result <= quotient + {11'b0, !less[12]};
    else result <= less[12] ? rest[11:0] : less[11:0];
  end
endmodule
