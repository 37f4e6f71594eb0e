// SampleNTT and SamplePolyCBD (FIPS 203, Algorithms 7 and 8) on the sponge's output. Each cycle
// tests two candidates for the matrix, or gives two noise coefficients.
//
//   cycle 0  24 bits are taken, or 4 eta
//         1  they are tested, or weighed
//         2  a pair is on offer
//
// One of the two modes stays high until `finished`, and then both are low for two cycles.
module hand_sampler (
    input  wire        clk,
    input  wire        samples_matrix,
    input  wire        samples_noise,
    input  wire        eta_is_3,
    output wire        finished,
    input  wire        word_ready,
    input  wire [31:0] word,
    output wire        word_take,
    input  wire        matrix_has_room,  // for three more pairs
    output wire        matrix_put,
    output reg  [23:0] matrix_pair,
    input  wire        noise_is_empty,
    output wire        noise_put,
    output reg  [ 5:0] noise_pair        // two values from -3 to 3
);
  localparam [11:0] Q = 12'd3329;

  function [2:0] weight(input [2:0] x);
    weight = {1'b0, x[0] & x[1] | x[2] & (x[0] | x[1]), ^x};
  endfunction

  function [2:0] binomial(input [2:0] plus, input [2:0] minus);
    binomial = weight(plus) - weight(minus);
  endfunction

  reg [11:0] spare;  // an accepted candidate that waits for its partner
  reg [6:0] pairs;
  reg started, taken, has_spare, offered;

  wire [23:0] bits;
  wire idle = !samples_matrix && !samples_noise;
  wire take = word_ready && (samples_matrix ? matrix_has_room
      : samples_noise && (started || noise_is_empty));
  wire [11:0] first = bits[11:0], second = bits[23:12];
  wire first_fits = taken && first < Q, second_fits = taken && second < Q;
  wire has_one = has_spare || first_fits;

  hand_unpack unpack (
      .clk(clk), .clear(idle), .width(samples_matrix ? 4'd12 : eta_is_3 ? 4'd6 : 4'd4),
      .word(word), .word_used(word_take), .take(take), .bits(bits)
  );

  assign matrix_put = offered && samples_matrix;
  assign noise_put = offered && samples_noise;
  assign finished = offered && !idle && &pairs;

  always @(posedge clk) begin
    taken <= take;
    started <= started || take;

    matrix_pair <= {has_spare && first_fits ? first : second, has_spare ? spare : first};
    if (first_fits || second_fits) spare <= second_fits ? second : first;
    has_spare <= has_spare ^ first_fits ^ second_fits;
    noise_pair <= eta_is_3
        ? {binomial(bits[20:18], bits[23:21]), binomial(bits[14:12], bits[17:15])}
        : {binomial({1'b0, bits[21:20]}, {1'b0, bits[23:22]}),
           binomial({1'b0, bits[17:16]}, {1'b0, bits[19:18]})};
    offered <= samples_noise ? taken : has_spare && first_fits || has_one && second_fits;

    if (offered) pairs <= pairs + 7'd1;
    if (idle) {started, taken, has_spare, offered, pairs} <= 11'b0;
  end
endmodule
