// The request port: checks a header (docs/job-format.md), and hands on the words after it.
//
//   cycle 0  the header is taken
//         1  it is checked
//         2  on, half a word a cycle; a refused job's words are dropped
//
// The next header waits until this job is `replied`.
module hand_request (
    input  wire        clk,
    input  wire        rst_n,
    input  wire [63:0] s_axis_tdata,
    input  wire        s_axis_tvalid,
    output wire        s_axis_tready,
    // The job.
    output wire        is_keygen,
    output wire        is_encaps,
    output wire        is_round_3,
    output wire [ 1:0] last_index,      // k - 1
    input  wire [10:0] request_halves,  // what such a job has
    input  wire [10:0] reply_halves,
    output reg  [15:0] reply_words,
    output reg  [ 2:0] status,
    output reg         computes,        // else the rest of the core is held clear
    output reg         received,
    input  wire        replied,
    // Its body.
    output wire        put,
    output wire [31:0] word,
    output wire        ends
);
  localparam [7:0] IDENTIFY = 8'd0, KEYGEN = 8'd1, ENCAPS = 8'd2, DECAPS = 8'd3, VERSION = 8'd1;
  localparam [2:0] OK = 3'd0, BAD_VERSION = 3'd1, BAD_OPERATION = 3'd2, BAD_SCHEME = 3'd3;
  localparam [2:0] BAD_LENGTH = 3'd4;

  reg [7:0] operation, scheme, version, flags;
  reg [15:0] words_left;
  reg awaits_header, checks, receives, upper;
  reg [2:0] verdict;

  wire identifies = operation == IDENTIFY && flags == 8'd0;
  wire fits = {words_left, 1'b0} == {6'b0, request_halves}
      && {reply_words, 1'b0} == {6'b0, reply_halves};

  assign {is_keygen, is_encaps} = {operation[1:0] == KEYGEN[1:0], operation[1:0] == ENCAPS[1:0]};
  assign {is_round_3, last_index} = scheme[2:0];
  assign s_axis_tready = awaits_header || receives && upper;
  assign put = receives && s_axis_tvalid && computes;
  assign word = upper ? s_axis_tdata[63:32] : s_axis_tdata[31:0];
  assign ends = upper && words_left == 16'd1;

  always @* begin
    if (identifies) verdict = words_left == 16'd0 ? OK : BAD_LENGTH;
    else if (version != VERSION) verdict = BAD_VERSION;
    else if (operation > DECAPS || flags != 8'd0) verdict = BAD_OPERATION;
    else if (scheme[7:3] != 5'd0 || last_index == 2'd0) verdict = BAD_SCHEME;
    else verdict = fits ? OK : BAD_LENGTH;
  end

  always @(posedge clk) begin
    if (awaits_header && s_axis_tvalid) begin
      {reply_words, words_left, flags, version, scheme, operation} <= s_axis_tdata;
      {awaits_header, checks} <= 2'b01;
    end
    if (checks) begin
      {status, computes} <= {verdict, verdict == OK && !identifies};
      {checks, receives, received} <= {1'b0, words_left != 16'd0, words_left == 16'd0};
    end
    if (receives && s_axis_tvalid) begin
      upper <= !upper;
      if (upper) words_left <= words_left - 16'd1;
      if (ends) {receives, received} <= 2'b01;
    end
    if (replied || !rst_n) {awaits_header, checks, receives, received, computes, upper} <= 6'b100000;
  end
endmodule
