// Moves words among the store, the sponge and the reply, as a step of hand_hash_program says.
//
//   cycle 0  the step starts: the store's reader seeks, and a new hash clears the sponge
//         1  on, a word a cycle while its source and all its destinations are ready
//
// It also compares, and picks the shared key. `mismatch` is secret: it decides whether the store
// keeps a word, and never whether a word moves (FIPS 203, 6.3).
module hand_mover (
    input  wire        clk,
    input  wire        clear,
    // The step.
    input  wire        runs,
    input  wire [10:0] count,
    input  wire        from_store,
    input  wire        from_sponge,  // with neither, the word is `padding`
    input  wire [23:0] padding,
    input  wire        to_sponge,
    input  wire        to_reply,
    input  wire        to_store,
    input  wire [10:0] to_at,        // a multiple of `count`, which is then 8 or 16
    input  wire        if_mismatch,
    input  wire        compares_c,
    input  wire        compares_hash,
    output wire        starts,
    output wire        finished,
    // Sources and destinations.
    input  wire        store_ready,
    input  wire [31:0] store_head,
    input  wire        sponge_out_ready,
    input  wire [31:0] sponge_out,
    input  wire        sponge_in_ready,
    input  wire        reply_ready,
    input  wire        store_may_put,
    output wire        moves,
    output wire [31:0] word,
    output wire        store_put,
    output wire [10:0] store_put_at,
    output reg         wrong_hash
);
  reg [31:0] last_word;
  reg [10:0] moved;
  reg started, mismatch;

  wire differs = moves && moved[0] && store_head != last_word;

  assign starts = runs && !started;
  assign moves = runs && started && count != 11'd0
      && (store_ready || !from_store) && (sponge_out_ready || !from_sponge)
      && (sponge_in_ready || !to_sponge) && (reply_ready || !to_reply)
      && (store_may_put || !to_store);
  assign finished = moves && moved + 11'd1 == count;
  assign word = from_store ? store_head : from_sponge ? sponge_out : {8'b0, padding};
  assign store_put = moves && to_store && (mismatch || !if_mismatch);
  assign store_put_at = to_at | {7'b0, moved[3:0]};

  always @(posedge clk) begin
    started <= runs;
    if (moves) {moved, last_word} <= {moved + 11'd1, store_head};
    if (!runs) moved <= 11'd0;
    mismatch <= !clear && (mismatch || compares_c && differs);
    wrong_hash <= !clear && (wrong_hash || compares_hash && differs);
  end
endmodule
