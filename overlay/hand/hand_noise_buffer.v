// One noise polynomial at three bits a coefficient. Its halves lie side by side, so the first
// layer of an NTT reads both operands here, and the paper's 64 cycles of loading are saved.
//
//   cycle 0  `index`, which is `ready` once that pair is in
//         1  mod q, for an NTT: `high` is that pair, and `low` the one 64 before it
//            if it `negates`: `low` is minus that pair, less the `message` bits times q / 2
module hand_noise_buffer (
    input  wire        clk,
    input  wire        clear,
    output wire        is_empty,
    input  wire        put,
    input  wire [ 5:0] pair,
    input  wire [ 6:0] index,
    input  wire        negates,
    output wire        ready,
    input  wire        finished,
    input  wire [ 1:0] message,
    output wire [23:0] low,
    output wire [23:0] high
);
  localparam Q = 3329;

  // A table of 32 constants, which takes a LUT a bit.
  function [11:0] mod_q(input negated, input bit_set, input [2:0] value);
    integer i, x;
    begin
      mod_q = 12'd0;
      for (i = 0; i < 32; i = i + 1) begin
        x = i % 4 - i / 4 % 2 * 4 + i / 8 % 2 * (Q + 1) / 2;
        x = (Q + (i < 16 ? x : -x)) % Q;
        if ({negated, bit_set, value} == i[4:0]) mod_q = x[11:0];
      end
    end
  endfunction

  reg [5:0] first_half[0:63], second_half[0:63];
  reg [5:0] low_pair, high_pair;
  reg [7:0] filled;
  reg negated;

  assign is_empty = filled == 8'd0;
  assign ready = filled > {1'b0, index};
  assign low = {mod_q(negated, message[1], low_pair[5:3]), mod_q(negated, message[0], low_pair[2:0])};
  assign high = {mod_q(1'b0, 1'b0, high_pair[5:3]), mod_q(1'b0, 1'b0, high_pair[2:0])};

  always @(posedge clk) begin
    if (put && !filled[6]) first_half[filled[5:0]] <= pair;
    if (put && filled[6]) second_half[filled[5:0]] <= pair;
    if (put) filled <= filled + 8'd1;
    if (clear || finished) filled <= 8'd0;

    low_pair <= negates && index[6] ? second_half[index[5:0]] : first_half[index[5:0]];
    high_pair <= second_half[index[5:0]];
    negated <= negates;
  end
endmodule
