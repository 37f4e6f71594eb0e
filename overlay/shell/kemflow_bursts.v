// An AXI address channel that cuts a run of 64-bit words into bursts.
//
// A burst stays within an aligned block of 16 words. So it fits AXI3 and never crosses 4 KB.
module kemflow_bursts (
    input  wire        clk,
    input  wire        rst_n,
    input  wire        launch,
    input  wire [60:0] first_word,
    input  wire [31:0] words,

    output reg  [ 4:0] beats,      // of the next burst
    output reg         is_last,
    input  wire        allowed,
    output wire        issue,      // the next burst goes out at this edge
    output wire        exhausted,

    output reg  [63:0] address,
    output reg  [ 7:0] length,
    output reg         valid,
    input  wire        ready
);
  reg [60:0] next_word;
  reg [31:0] left;
  reg        sized;  // `beats` and `is_last` take a cycle to follow `left`

  wire [4:0] to_boundary = 5'd16 - {1'b0, next_word[3:0]};
  wire       fits = left <= {27'b0, to_boundary};

  assign exhausted = left == 0;
  assign issue = sized && allowed && !valid && !launch;

  always @(posedge clk) begin
    beats   <= fits ? left[4:0] : to_boundary;
    is_last <= fits;
    sized   <= !launch && !issue && !exhausted;
    if (ready) valid <= 1'b0;
    if (issue) begin
      address   <= {next_word, 3'b0};
      length    <= {3'b0, beats - 5'd1};
      valid     <= 1'b1;
      next_word <= {next_word[60:4] + 57'd1, 4'b0};
      left      <= left - {27'b0, beats};
    end
    if (launch) begin
      next_word <= first_word;
      left      <= words;
    end
    if (!rst_n) begin
      left  <= 0;
      sized <= 1'b0;
      valid <= 1'b0;
    end
  end
endmodule
