// Gathers a block, a chunk a cycle, until it is `full`. It `empties` in one cycle.
// The fields of a chunk lie as in kem::Chunk (hls/kernels/sponge/messages.hpp).
module hand_inbox (
    input  wire          clk,
    input  wire          rst_n,
    input  wire [ 127:0] chunk,
    input  wire          valid,
    output wire          ready,
    input  wire          empties,
    output reg           full,
    output reg  [1343:0] block,  // zero beyond the words gathered
    output reg  [   4:0] rate,   // in words
    output reg  [   7:0] output_words,
    output reg           resumes,
    output reg  [   7:0] tag,
    output reg           ends    // its message
);
  localparam [1:0] SHA3_512 = 2'd1, SHAKE128 = 2'd2;

  reg [4:0] words;

  wire [1:0] hash = chunk[65:64];
  wire last = chunk[96];
  wire [2:0] last_bytes = chunk[106:104];
  wire unused_padding = ^{chunk[127:107], chunk[103:97], chunk[87:81], chunk[71:66]};

  wire [4:0] chunk_rate = hash == SHA3_512 ? 5'd9 : hash == SHAKE128 ? 5'd21 : 5'd17;
  wire [63:0] suffix = {56'b0, !last ? 8'h00 : hash[1] ? 8'h1f : 8'h06};  // FIPS 202, B.2
  wire [63:0] padded = chunk[63:0] | suffix << {last_bytes, 3'b0};
  wire takes = valid && ready;

  assign ready = !full;

  integer i;
  always @(posedge clk) begin
    for (i = 0; i < 21; i = i + 1) if (takes && words == i[4:0]) block[64*i+:64] <= padded;
    if (takes) begin
      {rate, tag, resumes, output_words, ends} <= {chunk_rate, chunk[95:88], chunk[80:72], last};
      full <= last || words + 5'd1 == chunk_rate;
      words <= words + 5'd1;
    end
    if (empties || !rst_n) {block, words, full} <= 1350'b0;
  end
endmodule
