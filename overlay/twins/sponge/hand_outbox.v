// Holds a block and sends its first `words`, one a cycle. The fields of `squeezed` lie as in
// kem::Squeezed (hls/kernels/sponge/messages.hpp).
//
//   cycle 0  it `fills`
//         1  on, each group of four words gives the word that is due, or zero
//         2  on, the groups are joined
//         3  on, the word is on offer
module hand_outbox (
    input  wire          clk,
    input  wire          rst_n,
    input  wire          fills,
    output reg           busy,
    input  wire [1343:0] block,
    input  wire [   4:0] words,
    input  wire [   7:0] tag,
    input  wire          resumed,
    input  wire          ends,  // its job
    output wire [ 127:0] squeezed,
    output reg           valid,
    input  wire          ready
);
  reg [1343:0] kept;
  reg [383:0] picked;
  reg [63:0] word;
  reg [8:0] label, picked_label, word_label;
  reg [4:0] due, last_due;
  reg ends_job, picked_last, word_last, picked_valid;

  wire advances = !valid || ready;

  assign squeezed = {47'b0, word_last, 7'b0, word_label, word};

  genvar group;
  generate
    for (group = 0; group < 6; group = group + 1) begin : groups
      wire [255:0] four = group < 5 ? kept[256*(group%5)+:256] : {4{kept[1280+:64]}};
      always @(posedge clk) begin
        if (advances) picked[64*group+:64] <= due[4:2] == group ? four[{due[1:0], 6'b0}+:64] : 64'b0;
      end
    end
  endgenerate

  always @(posedge clk) begin
    if (advances) begin
      {picked_label, picked_last, picked_valid} <= {label, ends_job && due == last_due, busy};
      {word_label, word_last, valid} <= {picked_label, picked_last, picked_valid};
      word <= picked[0+:64] | picked[64+:64] | picked[128+:64] | picked[192+:64]
          | picked[256+:64] | picked[320+:64];
      due <= due + 5'd1;
      if (due == last_due) busy <= 1'b0;
    end
    if (fills) begin
      {kept, label, ends_job} <= {block, resumed, tag, ends};
      {busy, due, last_due} <= {1'b1, 5'd0, words - 5'd1};
    end
    if (!rst_n) {busy, picked_valid, valid} <= 3'b0;
  end
endmodule
