// The bytes of a job: one RAM of 32-bit words with a reader for the decoder and one for the mover.
//
// The request and then the encoder's words are appended, and a reader waits at the end of what has
// been written. So hashing and decoding follow a field as it arrives. Each port of the RAM serves
// one word a cycle, and the mover gets the cycles that the others leave.
module hand_store (
    input  wire        clk,
    input  wire        clear,
    input  wire        request_put,
    input  wire [31:0] request_word,
    input  wire        request_ends,  // with its last word
    input  wire        encoder_put,
    input  wire [31:0] encoder_word,
    output wire        mover_may_put,
    input  wire        mover_put,
    input  wire [10:0] mover_put_at,
    input  wire [31:0] mover_word,
    input  wire        decoder_seek,
    input  wire [10:0] decoder_seek_at,
    output wire        decoder_ready,
    input  wire        decoder_take,
    output wire [31:0] decoder_head,
    input  wire        mover_seek,
    input  wire [10:0] mover_seek_at,
    input  wire        mover_in_twos,
    output wire        mover_ready,
    input  wire        mover_take,
    output wire [31:0] mover_head
);
  localparam [10:0] REQUEST = 11'd64, ENCODED = 11'd1264;  // see hand_layout

  (* no_rw_check *) reg [31:0] words[0:2047];
  reg [31:0] word;
  reg [10:0] written;

  wire [10:0] decoder_address, mover_address;
  wire decoder_wants, mover_wants;
  wire appends = request_put || encoder_put;

  assign mover_may_put = !appends;

  hand_reader for_decoder (
      .clk(clk), .clear(clear), .seek(decoder_seek), .seek_at(decoder_seek_at), .in_twos(1'b0),
      .written(written), .wants(decoder_wants), .address(decoder_address),
      .granted(decoder_wants), .word(word),
      .ready(decoder_ready), .take(decoder_take), .head(decoder_head)
  );
  hand_reader for_mover (
      .clk(clk), .clear(clear), .seek(mover_seek), .seek_at(mover_seek_at), .in_twos(mover_in_twos),
      .written(written), .wants(mover_wants), .address(mover_address),
      .granted(mover_wants && !decoder_wants), .word(word),
      .ready(mover_ready), .take(mover_take), .head(mover_head)
  );

  always @(posedge clk) begin
    word <= words[decoder_wants ? decoder_address : mover_address];
    if (appends || mover_put) begin
      words[appends ? written : mover_put_at] <=
          request_put ? request_word : encoder_put ? encoder_word : mover_word;
    end
    if (appends) written <= request_put && request_ends ? ENCODED : written + 11'd1;
    if (clear) written <= REQUEST;
  end
endmodule
