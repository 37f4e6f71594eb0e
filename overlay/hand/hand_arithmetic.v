// The two butterflies and their RAM. It runs one pass over a polynomial at a time, and a pass
// starts while the last is still in the pipeline.
//
//   forward, inverse   448 cycles   a transform in place; `forward` may start from the noise
//   multiplies         256          slot x (matrix or key), added to the accumulator
//   decompresses       128          the decoder's values into a slot, or subtracted from it
//   exports            128          a slot to the encoder, as it is or with noise and compressed
//
// One butterfly has the even coefficient of a pair, and the other the odd one. A product of pairs
// (f0, f1) and (g0, g1) goes through them twice (Karatsuba; Xing & Li, 3.3):
//
//   first    m0 = f0 g0,  m1 = f1 g1,  s0 = f0 + f1,  s1 = g0 + g1
//   second   h0 += m0 + gamma m1,  h1 += s0 s1 - m0 - m1
//
// The second turn comes nine cycles after the first and takes that cycle from the pass, so the
// paper's RAM between the two is not needed.
//
//   cycle 0   addresses; a pair is taken from each stream that the pass reads
//         1   the RAM and the streams answer
//         2   operands are chosen
//         3   the butterflies start
//         10  results go to the RAM and to the encoder
module hand_arithmetic (
    input  wire        clk,
    input  wire        clear,
    // The pass.
    input  wire        runs,
    input  wire        forward,
    input  wire        inverse,
    input  wire        multiplies,
    input  wire        decompresses,
    input  wire        exports,
    input  wire [ 2:0] slot,
    input  wire [ 3:0] width,
    input  wire        reads_slot,
    input  wire        reads_noise,
    input  wire        reads_matrix,
    input  wire        reads_decoder,
    input  wire        accumulates,
    input  wire        encodes,
    output wire        finished,
    // Its streams.
    output wire [ 6:0] noise_index,
    input  wire        noise_ready,
    output wire        noise_finished,
    input  wire [23:0] noise_low,
    input  wire [23:0] noise_high,
    input  wire        matrix_ready,
    output wire        matrix_take,
    input  wire [23:0] matrix,
    input  wire        decoder_ready,
    output wire        decoder_take,
    input  wire [23:0] decoded,
    input  wire        encoder_ready,
    output wire        result_valid,
    output wire [23:0] result
);
  localparam [2:0] ACCUMULATOR = 3'd4;
  localparam [11:0] Q = 12'd3329;

  // Cycle 0.
  wire [6:0] low_index, group, second_index;
  wire [6:1] high_index;
  wire unused_high_bit;
  wire first_layer, last_of_layer, last, second, second_accumulates, second_encodes;

  wire transforms = forward || inverse;
  wire takes_noise = reads_noise && (exports || first_layer);
  wire issues = runs && !second && (noise_ready || !takes_noise) && (matrix_ready || !reads_matrix)
      && (decoder_ready || !reads_decoder) && (encoder_ready || !encodes);
  wire subtracts = decompresses && reads_slot;
  wire on_low_side = transforms || subtracts;  // any other pass reads `high` and writes y
  wire first = issues && multiplies;

  assign finished = issues && last;
  assign noise_finished = issues && takes_noise && (exports ? last : last_of_layer);
  assign matrix_take = issues && reads_matrix;
  assign decoder_take = issues && reads_decoder;

  hand_walk walk (
      .clk(clk), .restart(!runs), .advance(issues), .forward(forward), .inverse(inverse),
      .low(low_index), .high({high_index, unused_high_bit}), .early(noise_index), .group(group),
      .first_layer(first_layer), .last_of_layer(last_of_layer), .last(last)
  );
  hand_delay #(1, 9) turn_line (.clk(clk), .clear(clear), .in(first), .out(second));
  hand_delay #(9, 9) product_line (
      .clk(clk), .clear(1'b0),
      .in({low_index, accumulates, encodes}), .out({second_index, second_accumulates, second_encodes})
  );
  hand_delay #(1, 10) result_line (
      .clk(clk), .clear(clear), .in(second ? second_encodes : issues && exports), .out(result_valid)
  );

  wire [23:0] stored_low, stored_high, x, y;
  hand_banks banks (
      .clk(clk), .clear(clear),
      .low_row({slot, low_index[6:1]}),
      .high_row(second ? {ACCUMULATOR, second_index[6:1]} : {slot, high_index[6:1]}),
      .low_bank(second ? ~^second_index : ^low_index ^ !on_low_side),
      .writes_low(issues && on_low_side),
      .writes_high(second || issues && (transforms || decompresses && !subtracts)),
      .low(stored_low), .high(stored_high), .new_low(x), .new_high(y)
  );

  // Cycle 1.
  reg low_is_zero, high_is_zero, low_is_noise, high_is_noise, is_matrix;
  reg [8:0] twiddle_address;
  always @(posedge clk) begin
    low_is_zero <= exports && !reads_noise;
    high_is_zero <= second ? !second_accumulates : multiplies && !reads_slot;
    low_is_noise <= takes_noise;
    high_is_noise <= takes_noise && forward && !second;
    is_matrix <= reads_matrix;
    twiddle_address <= second ? {2'd2, second_index} : {1'b0, inverse, group};
  end

  // Cycle 2.
  reg [23:0] low, high, g;
  reg [11:0] m0, m1, s0, s1, m_sum;
  wire [11:0] twiddle, next_m_sum, h0, h1;
  wire is_second, is_first, is_forward, is_inverse, is_export, is_decompression, is_subtraction;
  wire [3:0] bits;

  always @(posedge clk) begin
    low <= low_is_zero ? 24'd0 : low_is_noise ? noise_low : stored_low;
    high <= high_is_zero ? 24'd0 : high_is_noise ? noise_high : stored_high;
    g <= is_matrix ? matrix : decoded;
    {s1, s0, m1, m0, m_sum} <= {x, y, next_m_sum};
  end
  hand_twiddles twiddles (.clk(clk), .address(twiddle_address), .factor(twiddle));
  hand_delay #(11, 2) mode_line (
      .clk(clk), .clear(1'b0),
      .in({second, second ? 6'b0 : {multiplies, forward, inverse, exports, decompresses, subtracts},
           width}),
      .out({is_second, is_first, is_forward, is_inverse, is_export, is_decompression,
            is_subtraction, bits})
  );
  hand_add both_products (.a(y[11:0]), .b(y[23:12]), .sum(next_m_sum));
  hand_add even_accumulator (.a(high[11:0]), .b(m0), .sum(h0));
  hand_subtract odd_accumulator (.a(high[23:12]), .b(m_sum), .difference(h1));

  // Cycle 3.
  reg [23:0] a, b, w;
  reg sums, halves, differs, crosses, compresses, expands;
  wire is_compression = is_export && bits != 4'd12;
  wire [11:0] factor = is_decompression ? Q : is_compression ? 12'd1 << bits
      : is_export ? 12'd1 : twiddle;

  always @(posedge clk) begin
    if (is_first) begin
      a <= {g[11:0], high[23:12]};
      b <= {g[23:12], high[11:0]};
      w <= {high[23:12], g[11:0]};
    end else if (is_second) begin
      a <= {h1, h0};
      b <= {s0, m1};
      w <= {s1, factor};
    end else begin
      a <= low;
      b <= is_decompression ? g : high;
      w <= {factor, factor};
    end
    sums <= is_inverse || is_first;
    halves <= is_inverse;
    differs <= is_inverse || is_export;
    crosses <= is_forward || is_second || is_subtraction;
    compresses <= is_compression;
    expands <= is_decompression;
  end

  genvar side;
  generate
    for (side = 0; side < 24; side = side + 12) begin : butterflies
      hand_butterfly butterfly (
          .clk(clk), .a(a[side+:12]), .b(b[side+:12]), .w(w[side+:12]),
          .sums(sums), .halves(halves), .subtracts(differs), .crosses(crosses),
          .compresses(compresses), .decompresses(expands), .x(x[side+:12]), .y(y[side+:12])
      );
    end
  endgenerate

  assign result = y;
endmodule
