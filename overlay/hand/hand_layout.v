// Where a job's fields lie in the store, and their lengths, in 32-bit words. Combinational.
//
//   0     seeds and digests; hand_hash_program places them
//   64    the request: `d z`, `rho m t` or `rho H(ek) z c s t` (docs/job-format.md)
//   1256  the H(ek) that decapsulation computes
//   1264  what the encoder gives: `s t`, `c` or `m' c'`
//
// So each value that decapsulation computes to compare lies 1184 words after the request's.
module hand_layout (
    input  wire        is_keygen,
    input  wire        is_encaps,
    input  wire        is_round_3,
    input  wire [ 1:0] last_index,  // k - 1
    output reg  [10:0] vector_words,
    output reg  [10:0] c_words,
    output reg  [10:0] request_words,
    output reg  [10:0] reply_words,
    output wire [10:0] c_at,
    output reg  [10:0] c2_at,
    output reg  [10:0] s_at,
    output reg  [10:0] t_at,
    output wire [10:0] message_at
);
  localparam [10:0] SEED = 11'd8, HASHED_M = 11'd16, REQUEST = 11'd64, ENCODED = 11'd1264;

  assign c_at = REQUEST + 11'd3 * SEED;
  assign message_at = !is_encaps ? ENCODED : is_round_3 ? HASHED_M : REQUEST + SEED;

  // Every call has constant arguments, so this is a table and no arithmetic.
  task lay_out(input [10:0] k, input [10:0] du, input [10:0] dv);
    begin
      vector_words = 11'd96 * k;
      c_words = 11'd8 * (k * du + dv);
      c2_at = c_at + 11'd8 * k * du;
      s_at = c_at + c_words;
      t_at = is_encaps ? REQUEST + 11'd2 * SEED : s_at + vector_words;
      request_words = is_keygen ? 11'd2 * SEED : is_encaps ? 11'd2 * SEED + vector_words
          : 11'd3 * SEED + c_words + 11'd2 * vector_words;
      reply_words = is_keygen ? 11'd2 * vector_words + 11'd3 * SEED
          : is_encaps ? c_words + SEED : SEED;
    end
  endtask

  // FIPS 203, Table 2.
  always @* begin
    case (last_index)
      2'd3: lay_out(11'd4, 11'd11, 11'd5);
      2'd2: lay_out(11'd3, 11'd10, 11'd4);
      default: lay_out(11'd2, 11'd10, 11'd4);
    endcase
  end
endmodule
