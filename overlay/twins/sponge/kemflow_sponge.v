// hls/kernels/sponge.hpp by hand: the same ports, architecture and cycles a block. The next block
// fills an inbox and the last one leaves an outbox while the rounds run.
//
//   a cycle     the inbox's block is staged; a new message clears the state
//   the next    it is added to the output of the round, which is zero for a cleared state
//   24 cycles   a round each; the last also adds the next block, or hands over to the outbox
//
// The registers lie within the round: some lanes hold theta already, and `effect` is the rest's.
module kemflow_sponge (
    input  wire         clk,
    input  wire         rst_n,
    input  wire [127:0] message_tdata,
    input  wire         message_tvalid,
    output wire         message_tready,
    output wire [127:0] digest_tdata,
    output wire         digest_tvalid,
    input  wire         digest_tready
);
  localparam [4:0] LAST_ROUND = 5'd23, NO_ROUND = 5'd24;
  // A bit for each lane that is held with theta, such that a bit of chi has five inputs.
  localparam [24:0] WITH_THETA = 25'b11111_11110_11111_11111_00000;

  reg [1599:0] held;
  reg [319:0] effect;
  reg [1343:0] staged_block;  // zero unless it goes in now
  reg [7:0] words_left, tag;
  reg [4:0] round, rate;
  reg resumed, active, absorbed, more_blocks, staged;

  wire [1599:0] after_theta, rounded, next_held;
  (* keep *) wire [1599:0] updated;  // or the mapper repeats chi to save a level
  (* keep *) wire [319:0] next_effect;
  wire [1343:0] in_block, closing_bit;
  wire [7:0] in_words, in_tag;
  wire [4:0] in_rate;
  wire in_full, in_resumes, in_ends, out_busy;

  wire last_round = round == LAST_ROUND;
  wire hands_over = last_round && absorbed && !out_busy;
  wire vacates = !active || hands_over && !more_blocks;
  wire stages = (vacates || !absorbed && round >= LAST_ROUND - 5'd1) && in_full && !staged;
  wire starts = staged && !active;
  wire permutes = active && (!last_round || hands_over || staged);
  assign updated = rounded ^ {256'b0, staged_block ^ closing_bit};

  hand_inbox inbox (
      .clk(clk), .rst_n(rst_n), .chunk(message_tdata), .valid(message_tvalid),
      .ready(message_tready), .empties(staged), .full(in_full), .block(in_block),
      .rate(in_rate), .output_words(in_words), .resumes(in_resumes), .tag(in_tag), .ends(in_ends)
  );
  hand_outbox outbox (
      .clk(clk), .rst_n(rst_n), .fills(hands_over), .busy(out_busy), .block(updated[1343:0]),
      .words(more_blocks ? rate : words_left[4:0]), .tag(tag), .resumed(resumed),
      .ends(!more_blocks), .squeezed(digest_tdata), .valid(digest_tvalid), .ready(digest_tready)
  );
  hand_rho_to_iota rest (.state(after_theta), .round(round), .next(rounded));
  hand_theta theta (.state(updated), .effect(next_effect));

  genvar i;
  generate
    for (i = 0; i < 25; i = i + 1) begin : lanes
      assign after_theta[64*i+:64] = held[64*i+:64] ^ (WITH_THETA[i] ? 64'b0 : effect[64*(i%5)+:64]);
      assign next_held[64*i+:64] = updated[64*i+:64]
          ^ (WITH_THETA[i] ? next_effect[64*(i%5)+:64] : 64'b0);
    end
    for (i = 0; i < 21; i = i + 1) begin : pad_10_1
      wire may_end_rate = i == 8 || i == 16 || i == 20;
      assign closing_bit[64*i+:64] = {may_end_rate && staged && in_ends && in_rate == i + 1, 63'b0};
    end
  endgenerate

  always @(posedge clk) begin
    staged_block <= stages ? in_block : 1344'b0;
    if (permutes || starts && !in_resumes) {held, effect} <= {next_held, next_effect};
    if (stages && vacates && !in_resumes) {held, effect} <= 1920'b0;
  end

  always @(posedge clk) begin
    staged <= stages;
    active <= starts || !vacates;
    more_blocks <= words_left > {3'b0, rate};
    if (hands_over) words_left <= words_left - {3'b0, rate};
    if (starts) {rate, words_left, resumed, tag} <= {in_rate, in_words, in_resumes, in_tag};
    if (staged) absorbed <= in_ends;
    if (permutes) round <= last_round ? 5'd0 : round + 5'd1;
    if (vacates) round <= starts ? 5'd0 : NO_ROUND;
    if (!rst_n) {staged, active, round} <= {2'b0, NO_ROUND};
  end
endmodule
