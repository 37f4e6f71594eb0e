// ML-KEM (FIPS 203, section 6) and round-3 Kyber around K-PKE: every hash, the order of sampling,
// the Fujisaki-Okamoto transform and the reply, as steps of hand_mover and hand_sampler.
//
// Sampling runs ahead until the noise buffer or the matrix queue is full, so it hides behind the
// arithmetic (Xing & Li, 4.2). A step waits for a field that the store does not have yet.
module hand_hash_program (
    input  wire        clk,
    input  wire        clear,
    input  wire        is_keygen,
    input  wire        is_encaps,
    input  wire        is_round_3,
    input  wire [ 1:0] last_index,
    input  wire [10:0] vector_words,
    input  wire [10:0] c_words,
    input  wire [10:0] c_at,
    input  wire [10:0] t_at,
    input  wire [10:0] message_at,
    // The step.
    output wire        runs,
    input  wire        finished,
    output reg         new_hash,
    output reg  [ 5:0] rate,
    output reg  [10:0] count,
    output reg         from_store,
    output reg  [10:0] from_at,
    output reg         from_sponge,
    output reg  [23:0] padding,
    output reg         to_sponge,
    output reg         to_reply,
    output reg         to_store,
    output reg  [10:0] to_at,
    output reg         if_mismatch,
    output reg         compares_c,
    output reg         compares_hash,
    output reg         samples_matrix,
    output reg         samples_noise,
    output reg         eta_is_3
);
  localparam [5:0] KEYGEN = 6'd0, ENCAPS = 6'd18, DECAPS = 6'd27, ENCRYPT = 6'd37, FINISH = 6'd51;
  localparam [5:0] KDF = 6'd56, SEND_KEY = 6'd60, END = 6'd61;

  // Rates in words, and the first byte of padding.
  localparam [5:0] H = 6'd34, G = 6'd18, SHAKE256 = 6'd34, SHAKE128 = 6'd42;
  localparam [7:0] SHA3 = 8'h06, SHAKE = 8'h1f;

  // See hand_layout. G's digest is rho or K, and then the seed of the noise.
  localparam [10:0] SEED = 11'd8, REQUEST = 11'd64, OWN_KEY_HASH = 11'd1256, ENCODED = 11'd1264;
  localparam [10:0] KEY = 11'd0, NOISE_SEED = 11'd8, HASHED_M = 11'd16, DIGEST = 11'd24;
  localparam [10:0] D = REQUEST, KEYGEN_Z = REQUEST + SEED, M = REQUEST + SEED;
  localparam [10:0] KEY_HASH = REQUEST + SEED, Z = KEY_HASH + SEED;

  reg ends_i, jumps;
  reg [1:0] j_steps;
  reg [5:0] target;
  reg [3:0] nonce;
  wire [5:0] step;
  wire [1:0] i, j;

  wire [10:0] rho_at = is_keygen ? KEY : REQUEST;
  wire [7:0] k = {6'b0, last_index} + 8'd1;

  hand_steps #(6) steps (
      .clk(clk), .clear(clear), .entry(is_keygen ? KEYGEN : is_encaps ? ENCAPS : DECAPS),
      .last_index(last_index), .finished(finished),
      .j_steps(j_steps), .ends_i(ends_i), .jumps(jumps), .target(target),
      .step(step), .i(i), .j(j), .runs(runs)
  );

  task read(input [10:0] at, input [10:0] words);
    {from_store, from_at, count} <= {1'b1, at, words};
  endtask

  task absorb(input [10:0] at, input [10:0] words);
    begin read(at, words); to_sponge <= 1'b1; end
  endtask

  task hash(input [5:0] its_rate, input [10:0] at, input [10:0] words);
    begin absorb(at, words); {new_hash, rate} <= {1'b1, its_rate}; end
  endtask

  task pad(input [23:0] bytes);
    {to_sponge, padding, count} <= {1'b1, bytes, 11'd1};
  endtask

  task save(input [10:0] at, input [10:0] words);
    {from_sponge, to_store, to_at, count} <= {2'b11, at, words};
  endtask

  task send(input [10:0] at, input [10:0] words);
    begin read(at, words); to_reply <= 1'b1; end
  endtask

  task go_to(input [5:0] next);
    {jumps, target} <= {1'b1, next};
  endtask

  always @(posedge clk) begin
    if (finished && samples_noise) nonce <= nonce + 4'd1;
    if (clear) nonce <= 4'd0;
  end

  always @(posedge clk) begin
    {new_hash, from_store, from_sponge, to_sponge, to_reply, to_store, if_mismatch} <= 7'b0;
    {compares_c, compares_hash, samples_matrix, samples_noise, eta_is_3} <= 5'b0;
    {rate, count, from_at, to_at, padding} <= {H, 11'd0, KEY, KEY, 24'b0};
    {j_steps, ends_i, jumps, target} <= {4'b0, END};
    case (step)
      // The pieces of sampling, which both programs place in their loops.
      KEYGEN + 6'd3, KEYGEN + 6'd6, ENCRYPT + 6'd2, ENCRYPT + 6'd8, ENCRYPT + 6'd11:
      hash(SHAKE256, NOISE_SEED, SEED);
      KEYGEN + 6'd4, KEYGEN + 6'd7, ENCRYPT + 6'd3, ENCRYPT + 6'd9, ENCRYPT + 6'd12:
      pad({8'b0, SHAKE, 4'b0, nonce});
      KEYGEN + 6'd9, ENCRYPT + 6'd5: hash(SHAKE128, rho_at, SEED);
      KEYGEN + 6'd10: pad({SHAKE, 6'b0, i, 6'b0, j});
      ENCRYPT + 6'd6: pad({SHAKE, 6'b0, j, 6'b0, i});

      // Algorithms 16 and 13.
      KEYGEN + 6'd0: hash(G, D, SEED);
      KEYGEN + 6'd1: pad(is_round_3 ? {16'b0, SHA3} : {8'b0, SHA3, k});
      KEYGEN + 6'd2: save(KEY, 11'd2 * SEED);
      KEYGEN + 6'd5: {samples_noise, eta_is_3, j_steps} <= {1'b1, k == 8'd2, 2'd3};  // s
      KEYGEN + 6'd8: {samples_noise, eta_is_3} <= {1'b1, k == 8'd2};  // e
      KEYGEN + 6'd11: {samples_matrix, j_steps, ends_i, target} <= {1'b1, 2'd3, 1'b1, KEYGEN + 6'd6};
      KEYGEN + 6'd12: send(ENCODED, vector_words);  // s
      KEYGEN + 6'd13: begin hash(H, ENCODED + vector_words, vector_words); to_reply <= 1'b1; end  // t
      KEYGEN + 6'd14: begin absorb(rho_at, SEED); to_reply <= 1'b1; end
      KEYGEN + 6'd15: pad({16'b0, SHA3});
      KEYGEN + 6'd16: {from_sponge, to_reply, count} <= {2'b11, SEED};
      KEYGEN + 6'd17: begin send(KEYGEN_Z, SEED); go_to(END); end

      // Algorithm 17. Round 3 hashes m first.
      ENCAPS + 6'd0: hash(H, t_at, vector_words);
      ENCAPS + 6'd1: absorb(rho_at, SEED);
      ENCAPS + 6'd2: pad({16'b0, SHA3});
      ENCAPS + 6'd3: begin save(DIGEST, SEED); if (!is_round_3) go_to(ENCAPS + 6'd7); end
      ENCAPS + 6'd4: hash(H, M, SEED);
      ENCAPS + 6'd5: pad({16'b0, SHA3});
      ENCAPS + 6'd6: save(HASHED_M, SEED);
      ENCAPS + 6'd7: hash(G, message_at, SEED);
      ENCAPS + 6'd8: begin absorb(DIGEST, SEED); go_to(ENCRYPT); end

      // Algorithm 18. While c is decrypted: J(z, c) and the hash check (7.3), or round 3's H(c).
      DECAPS + 6'd0: if (is_round_3) hash(H, c_at, c_words); else hash(SHAKE256, Z, SEED + c_words);
      DECAPS + 6'd1: pad({16'b0, is_round_3 ? SHA3 : SHAKE});
      DECAPS + 6'd2: begin save(DIGEST, SEED); if (is_round_3) go_to(DECAPS + 6'd8); end
      DECAPS + 6'd3: hash(H, t_at, vector_words);
      DECAPS + 6'd4: absorb(rho_at, SEED);
      DECAPS + 6'd5: pad({16'b0, SHA3});
      DECAPS + 6'd6: save(OWN_KEY_HASH, SEED);
      DECAPS + 6'd7: begin read(KEY_HASH, 11'd2 * SEED); compares_hash <= 1'b1; end
      DECAPS + 6'd8: hash(G, message_at, SEED);
      DECAPS + 6'd9: absorb(KEY_HASH, SEED);

      // The end of G, and Algorithm 14.
      ENCRYPT + 6'd0: pad({16'b0, SHA3});
      ENCRYPT + 6'd1: save(KEY, 11'd2 * SEED);
      ENCRYPT + 6'd4: {samples_noise, eta_is_3, j_steps} <= {1'b1, k == 8'd2, 2'd3};  // y
      ENCRYPT + 6'd7: {samples_matrix, j_steps} <= {1'b1, 2'd3};
      ENCRYPT + 6'd10: {samples_noise, ends_i, target} <= {2'b11, ENCRYPT + 6'd5};  // e1
      ENCRYPT + 6'd13: begin samples_noise <= 1'b1; if (!is_encaps) go_to(FINISH + 6'd3); end  // e2

      // Encapsulation sends c, which round 3 also hashes.
      FINISH + 6'd0: begin
        send(ENCODED, c_words);
        if (is_round_3) hash(H, ENCODED, c_words); else go_to(SEND_KEY);
      end
      FINISH + 6'd1: pad({16'b0, SHA3});
      FINISH + 6'd2: begin save(DIGEST, SEED); go_to(KDF); end
      // Decapsulation compares, and on a mismatch J(z, c) or z replaces the key.
      FINISH + 6'd3: begin read(c_at, 11'd2 * c_words); compares_c <= 1'b1; end
      FINISH + 6'd4: begin
        read(is_round_3 ? Z : DIGEST, SEED);
        {to_store, to_at, if_mismatch} <= {1'b1, KEY, 1'b1};
        if (!is_round_3) go_to(SEND_KEY);
      end

      KDF + 6'd0: hash(SHAKE256, KEY, SEED);
      KDF + 6'd1: absorb(DIGEST, SEED);
      KDF + 6'd2: pad({16'b0, SHAKE});
      KDF + 6'd3: begin {from_sponge, to_reply, count} <= {2'b11, SEED}; go_to(END); end
      SEND_KEY: send(KEY, SEED);
      default: ;
    endcase
  end
endmodule
