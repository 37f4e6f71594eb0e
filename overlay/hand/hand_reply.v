// The reply port: the words that the header names, and a status word (docs/job-format.md).
// A word leaves every other cycle. Both key checks end before a job's first word is ready, so a
// refused job's words are all zero.
module hand_reply (
    input  wire        clk,
    input  wire        rst_n,
    input  wire        received,
    input  wire        computes,  // else the job is identify, or its header was refused
    input  wire [15:0] reply_words,
    input  wire [ 2:0] header_status,
    input  wire        bad_modulus,
    input  wire        bad_key_hash,
    output wire        replied,
    output wire        ready,
    input  wire        put,
    input  wire [31:0] word,
    output reg  [63:0] m_axis_tdata,
    output reg         m_axis_tvalid,
    input  wire        m_axis_tready
);
  localparam [2:0] OK = 3'd0, BAD_MODULUS = 3'd5, BAD_KEY_HASH = 3'd6;
  localparam [15:0] MARK = 16'h4b46;
  localparam [31:0] VERSION = 32'h01_01, SCHEMES = 32'hee_02;  // a value, and its property

  reg [31:0] lower;
  reg [15:0] sent;
  reg has_lower, only_status_left;

  wire [2:0] status = bad_modulus ? BAD_MODULUS : bad_key_hash ? BAD_KEY_HASH : header_status;
  wire free = received && !m_axis_tvalid;
  wire complete = sent == reply_words;
  wire sends = computes ? put && has_lower : free && !complete;
  wire [31:0] identity = sent == 16'd0 ? VERSION : sent == 16'd1 ? SCHEMES : 32'b0;

  assign ready = !has_lower || !m_axis_tvalid;
  assign replied = free && only_status_left;

  always @(posedge clk) begin
    if (put) {has_lower, lower} <= {!has_lower, word};
    if (!m_axis_tvalid) begin
      m_axis_tdata[63:32] <= computes && status == OK && !only_status_left ? word : 32'b0;
      m_axis_tdata[31:0] <= only_status_left ? {MARK, 13'b0, status} : status != OK ? 32'b0
          : computes ? lower : identity;
    end
    m_axis_tvalid <= rst_n && (m_axis_tvalid ? !m_axis_tready : sends || replied);
    only_status_left <= complete;
    if (sends) sent <= sent + 16'd1;
    if (!received) {sent, has_lower, only_status_left} <= 18'b0;
  end
endmodule
