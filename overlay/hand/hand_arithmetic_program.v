// K-PKE (FIPS 203, section 5) as passes of hand_arithmetic, with a cycle between two passes.
// Slots 0 to k - 1 hold s, u or y in the NTT domain. A pass waits for its streams, and that alone
// keeps this program in step with hand_hash_program.
module hand_arithmetic_program (
    input  wire        clk,
    input  wire        clear,
    input  wire        is_keygen,
    input  wire        is_encaps,
    input  wire [ 1:0] last_index,
    input  wire [10:0] c_at,
    input  wire [10:0] c2_at,
    input  wire [10:0] s_at,
    input  wire [10:0] t_at,
    input  wire [10:0] message_at,
    // Points the decoder at a field.
    output wire        seek,
    output reg  [10:0] seek_at,
    // The pass.
    output wire        runs,
    input  wire        finished,
    output reg         forward,
    output reg         inverse,
    output reg         multiplies,
    output reg         decompresses,
    output reg         exports,
    output reg  [ 2:0] slot,
    output reg  [ 3:0] width,
    output reg  [ 3:0] decoder_width,
    output reg         reads_slot,
    output reg         reads_noise,
    output reg         reads_matrix,
    output reg         reads_decoder,
    output reg         accumulates,
    output reg         encodes
);
  localparam [4:0] KEYGEN = 5'd0, ENCAPS = 5'd5, DECAPS = 5'd7, ENCRYPT = 5'd16;
  localparam [2:0] ACCUMULATOR = 3'd4;

  reg seeks, waits, ends_i, jumps;
  reg [1:0] j_steps;
  reg [4:0] target;
  wire [4:0] step;
  wire [1:0] j, unused_i;
  wire fetched;

  wire [2:0] slot_j = {1'b0, j};
  wire [3:0] du = last_index == 2'd3 ? 4'd11 : 4'd10;
  wire [3:0] dv = last_index == 2'd3 ? 4'd5 : 4'd4;

  assign seek = fetched && seeks;
  assign runs = fetched && !seeks && !waits;

  hand_steps #(5) steps (
      .clk(clk), .clear(clear), .entry(is_keygen ? KEYGEN : is_encaps ? ENCAPS : DECAPS),
      .last_index(last_index), .finished(finished || seek),
      .j_steps(j_steps), .ends_i(ends_i), .jumps(jumps), .target(target),
      .step(step), .i(unused_i), .j(j), .runs(fetched)
  );

  task decode_from(input [10:0] at);
    {seeks, seek_at} <= {1'b1, at};
  endtask

  task decode(input [3:0] bits);
    {reads_decoder, decoder_width} <= {1'b1, bits};
  endtask

  task transform_noise(input [2:0] into);
    {forward, reads_noise, slot} <= {2'b11, into};
  endtask

  // A row of the matrix, or a key, times the slots: k passes.
  task multiply(input by_matrix);
    begin
      {multiplies, reads_slot, slot, accumulates, j_steps} <= {2'b11, slot_j, j != 2'd0, 2'd1};
      if (by_matrix) reads_matrix <= 1'b1;
      else decode(4'd12);
    end
  endtask

  task encode(input [3:0] bits, input with_noise);
    {exports, encodes, width, reads_noise} <= {2'b11, bits, with_noise};
  endtask

  always @(posedge clk) begin
    {forward, inverse, multiplies, decompresses, exports, seeks, waits} <= 7'b0;
    {reads_slot, reads_noise, reads_matrix, reads_decoder, accumulates, encodes} <= 6'b0;
    {slot, width, decoder_width, seek_at} <= {ACCUMULATOR, 4'd12, 4'd12, t_at};
    {j_steps, ends_i, jumps, target} <= {4'b0, ENCRYPT};
    case (step)
      // Algorithm 13.
      KEYGEN + 5'd0: transform_noise(slot_j);  // s
      KEYGEN + 5'd1: begin encode(4'd12, 1'b0); slot <= slot_j; j_steps <= 2'd2; end
      KEYGEN + 5'd2: transform_noise(ACCUMULATOR);  // e
      KEYGEN + 5'd3: begin  // t = A s + e
        multiply(1'b1);
        {accumulates, encodes} <= {1'b1, j == last_index};
        {ends_i, target} <= {1'b1, KEYGEN + 5'd2};
      end

      // While ek is hashed, t goes through the decoder's modulus check, as a product with zero.
      ENCAPS + 5'd0: decode_from(t_at);
      ENCAPS + 5'd1: begin multiply(1'b0); {reads_slot, jumps} <= 2'b01; end

      // Algorithm 15. It gives -w, which compresses to the same bits as w.
      DECAPS + 5'd0: decode_from(c_at);
      DECAPS + 5'd1: begin decode(du); {decompresses, slot} <= {1'b1, slot_j}; end  // u
      DECAPS + 5'd2: {forward, slot, j_steps} <= {1'b1, slot_j, 2'd2};
      DECAPS + 5'd3: decode_from(s_at);
      DECAPS + 5'd4: multiply(1'b0);
      DECAPS + 5'd5: decode_from(c2_at);
      DECAPS + 5'd6: inverse <= 1'b1;
      DECAPS + 5'd7: begin decode(dv); {decompresses, reads_slot} <= 2'b11; end  // s' u - v
      DECAPS + 5'd8: encode(4'd1, 1'b0);

      // Algorithm 14.
      ENCRYPT + 5'd0: decode_from(t_at);
      ENCRYPT + 5'd1: begin transform_noise(slot_j); j_steps <= 2'd1; end  // y
      ENCRYPT + 5'd2: multiply(1'b1);
      ENCRYPT + 5'd3: inverse <= 1'b1;
      ENCRYPT + 5'd4: begin  // u = A' y + e1
        encode(du, 1'b1);
        {ends_i, target} <= {1'b1, ENCRYPT + 5'd2};
      end
      ENCRYPT + 5'd5: multiply(1'b0);
      ENCRYPT + 5'd6: decode_from(message_at);
      ENCRYPT + 5'd7: inverse <= 1'b1;
      ENCRYPT + 5'd8: begin encode(dv, 1'b1); decode(4'd1); end  // v = t' y + e2 + mu

      default: waits <= 1'b1;  // after key generation or encryption, until the job ends
    endcase
  end
endmodule
