// ML-KEM and round-3 Kyber in hand-written Verilog, after Xing & Li, "A Compact Hardware
// Implementation of CCA-Secure Key Exchange Mechanism CRYSTALS-KYBER on FPGA", TCHES 2021(2).
// docs/hand-rtl.md has the block diagram and the schedule.
//
// It runs one job at a time. Two programs run side by side, one for the hashing and one for the
// arithmetic. They meet only in three buffers: the store, the noise and the matrix.
module kemflow_core (
    input  wire        clk,
    input  wire        rst_n,
    input  wire [63:0] s_axis_tdata,
    input  wire        s_axis_tvalid,
    output wire        s_axis_tready,
    output wire [63:0] m_axis_tdata,
    output wire        m_axis_tvalid,
    input  wire        m_axis_tready
);
  // The job.
  wire is_keygen, is_encaps, is_round_3, computes, received, replied;
  wire [1:0] last_index;
  wire [2:0] header_status;
  wire [15:0] reply_words;
  wire [10:0] request_halves, reply_halves, vector_words, c_words;
  wire [10:0] c_at, c2_at, s_at, t_at, message_at;
  wire clear = !computes;

  // The step of the hashing.
  wire step_runs, step_starts, new_hash, from_store, from_sponge, to_sponge, to_reply, to_store;
  wire if_mismatch, compares_c, compares_hash, samples_matrix, samples_noise, eta_is_3;
  wire [5:0] rate;
  wire [10:0] count, from_at, to_at;
  wire [23:0] padding;

  // The pass of the arithmetic.
  wire pass_runs, pass_finished, forward, inverse, multiplies, decompresses, exports;
  wire reads_slot, reads_noise, reads_matrix, reads_decoder, accumulates, encodes;
  wire [2:0] slot;
  wire [3:0] width, decoder_width;

  // Words.
  wire request_put, request_ends, encoder_put, moves, moved_all, mover_put, mover_may_put;
  wire mover_ready, reply_ready, sponge_in_ready, sponge_out_ready, sampler_take, sampled_all;
  wire decoder_seek, decoder_ready, decoder_word_used, wrong_hash, unreduced;
  wire [10:0] mover_put_at, decoder_seek_at;
  wire [31:0] request_word, encoder_word, mover_head, mover_word, sponge_out, decoder_head;

  // Coefficients.
  wire matrix_has_room, matrix_put, matrix_ready, matrix_take;
  wire noise_is_empty, noise_put, noise_ready, noise_finished, decoder_take, result_valid;
  wire [1:0] message;
  wire [5:0] noise_pair;
  wire [6:0] noise_index;
  wire [23:0] matrix_pair, matrix, noise_low, noise_high, decoded, result;

  hand_request request (
      .clk(clk), .rst_n(rst_n),
      .s_axis_tdata(s_axis_tdata), .s_axis_tvalid(s_axis_tvalid), .s_axis_tready(s_axis_tready),
      .is_keygen(is_keygen), .is_encaps(is_encaps), .is_round_3(is_round_3),
      .last_index(last_index), .request_halves(request_halves), .reply_halves(reply_halves),
      .reply_words(reply_words), .status(header_status),
      .computes(computes), .received(received), .replied(replied),
      .put(request_put), .word(request_word), .ends(request_ends)
  );
  hand_layout layout (
      .is_keygen(is_keygen), .is_encaps(is_encaps), .is_round_3(is_round_3),
      .last_index(last_index), .vector_words(vector_words), .c_words(c_words),
      .request_words(request_halves), .reply_words(reply_halves),
      .c_at(c_at), .c2_at(c2_at), .s_at(s_at), .t_at(t_at), .message_at(message_at)
  );
  hand_store store (
      .clk(clk), .clear(clear),
      .request_put(request_put), .request_word(request_word), .request_ends(request_ends),
      .encoder_put(encoder_put), .encoder_word(encoder_word),
      .mover_may_put(mover_may_put), .mover_put(mover_put), .mover_put_at(mover_put_at),
      .mover_word(mover_word),
      .decoder_seek(decoder_seek), .decoder_seek_at(decoder_seek_at),
      .decoder_ready(decoder_ready), .decoder_take(decoder_word_used), .decoder_head(decoder_head),
      .mover_seek(step_starts && from_store), .mover_seek_at(from_at),
      .mover_in_twos(compares_c || compares_hash),
      .mover_ready(mover_ready), .mover_take(moves && from_store), .mover_head(mover_head)
  );
  hand_reply reply (
      .clk(clk), .rst_n(rst_n), .received(received), .computes(computes),
      .reply_words(reply_words), .header_status(header_status),
      .bad_modulus(unreduced && is_encaps && !is_round_3), .bad_key_hash(wrong_hash),
      .replied(replied), .ready(reply_ready), .put(moves && to_reply), .word(mover_word),
      .m_axis_tdata(m_axis_tdata), .m_axis_tvalid(m_axis_tvalid), .m_axis_tready(m_axis_tready)
  );

  hand_hash_program hash_program (
      .clk(clk), .clear(clear),
      .is_keygen(is_keygen), .is_encaps(is_encaps), .is_round_3(is_round_3),
      .last_index(last_index), .vector_words(vector_words), .c_words(c_words),
      .c_at(c_at), .t_at(t_at), .message_at(message_at),
      .runs(step_runs), .finished(moved_all || sampled_all),
      .new_hash(new_hash), .rate(rate), .count(count),
      .from_store(from_store), .from_at(from_at), .from_sponge(from_sponge), .padding(padding),
      .to_sponge(to_sponge), .to_reply(to_reply), .to_store(to_store), .to_at(to_at),
      .if_mismatch(if_mismatch), .compares_c(compares_c), .compares_hash(compares_hash),
      .samples_matrix(samples_matrix), .samples_noise(samples_noise), .eta_is_3(eta_is_3)
  );
  hand_mover mover (
      .clk(clk), .clear(clear), .runs(step_runs), .count(count),
      .from_store(from_store), .from_sponge(from_sponge), .padding(padding),
      .to_sponge(to_sponge), .to_reply(to_reply), .to_store(to_store), .to_at(to_at),
      .if_mismatch(if_mismatch), .compares_c(compares_c), .compares_hash(compares_hash),
      .starts(step_starts), .finished(moved_all),
      .store_ready(mover_ready), .store_head(mover_head),
      .sponge_out_ready(sponge_out_ready), .sponge_out(sponge_out),
      .sponge_in_ready(sponge_in_ready), .reply_ready(reply_ready), .store_may_put(mover_may_put),
      .moves(moves), .word(mover_word), .store_put(mover_put), .store_put_at(mover_put_at),
      .wrong_hash(wrong_hash)
  );
  hand_sponge sponge (
      .clk(clk), .start(clear || step_starts && new_hash), .rate(rate),
      .in_ready(sponge_in_ready), .in_take(moves && to_sponge), .in(mover_word), .last(!from_store),
      .out_ready(sponge_out_ready), .out_take(moves && from_sponge || sampler_take),
      .out(sponge_out)
  );
  hand_sampler sampler (
      .clk(clk), .samples_matrix(step_runs && samples_matrix),
      .samples_noise(step_runs && samples_noise), .eta_is_3(eta_is_3), .finished(sampled_all),
      .word_ready(sponge_out_ready), .word(sponge_out), .word_take(sampler_take),
      .matrix_has_room(matrix_has_room), .matrix_put(matrix_put), .matrix_pair(matrix_pair),
      .noise_is_empty(noise_is_empty), .noise_put(noise_put), .noise_pair(noise_pair)
  );
  hand_matrix_queue matrix_queue (
      .clk(clk), .clear(clear), .has_room(matrix_has_room), .put(matrix_put), .tail(matrix_pair),
      .ready(matrix_ready), .take(matrix_take), .head(matrix)
  );
  hand_noise_buffer noise_buffer (
      .clk(clk), .clear(clear), .is_empty(noise_is_empty), .put(noise_put), .pair(noise_pair),
      .index(noise_index), .negates(exports), .ready(noise_ready), .finished(noise_finished),
      .message(message), .low(noise_low), .high(noise_high)
  );

  hand_arithmetic_program arithmetic_program (
      .clk(clk), .clear(clear), .is_keygen(is_keygen), .is_encaps(is_encaps),
      .last_index(last_index),
      .c_at(c_at), .c2_at(c2_at), .s_at(s_at), .t_at(t_at), .message_at(message_at),
      .seek(decoder_seek), .seek_at(decoder_seek_at), .runs(pass_runs), .finished(pass_finished),
      .forward(forward), .inverse(inverse), .multiplies(multiplies), .decompresses(decompresses),
      .exports(exports), .slot(slot), .width(width), .decoder_width(decoder_width),
      .reads_slot(reads_slot), .reads_noise(reads_noise), .reads_matrix(reads_matrix),
      .reads_decoder(reads_decoder), .accumulates(accumulates), .encodes(encodes)
  );
  hand_arithmetic arithmetic (
      .clk(clk), .clear(clear), .runs(pass_runs), .finished(pass_finished),
      .forward(forward), .inverse(inverse), .multiplies(multiplies), .decompresses(decompresses),
      .exports(exports), .slot(slot), .width(width),
      .reads_slot(reads_slot), .reads_noise(reads_noise), .reads_matrix(reads_matrix),
      .reads_decoder(reads_decoder), .accumulates(accumulates), .encodes(encodes),
      .noise_index(noise_index), .noise_ready(noise_ready), .noise_finished(noise_finished),
      .noise_low(noise_low), .noise_high(noise_high),
      .matrix_ready(matrix_ready), .matrix_take(matrix_take), .matrix(matrix),
      .decoder_ready(decoder_ready), .decoder_take(decoder_take), .decoded(decoded),
      .encoder_ready(received), .result_valid(result_valid), .result(result)
  );
  hand_decoder decoder (
      .clk(clk), .clear(clear), .width(decoder_width),
      .word(decoder_head), .word_used(decoder_word_used),
      .take(decoder_take), .pair(decoded), .message(message), .unreduced(unreduced)
  );
  hand_encoder encoder (
      .clk(clk), .clear(clear), .sets_width(pass_runs && encodes), .new_width(width),
      .pair_valid(result_valid), .pair(result), .word_valid(encoder_put), .word(encoder_word)
  );
endmodule
