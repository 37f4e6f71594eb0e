// Reads the store ahead, from a `seek` on, as far as it has been written.
//
//   cycle 0  it `wants` an `address`, and is `granted` the RAM
//         1  the RAM's `word` enters a queue
//         2  it is on offer as `head`
//
// If `in_twos`, each word is followed by its twin, TWIN words on (see hand_layout).
module hand_reader (
    input  wire        clk,
    input  wire        clear,
    input  wire        seek,
    input  wire [10:0] seek_at,
    input  wire        in_twos,
    input  wire [10:0] written,
    output wire        wants,
    output reg  [10:0] address,
    input  wire        granted,
    input  wire [31:0] word,
    output wire        ready,
    input  wire        take,
    output wire [31:0] head
);
  localparam [10:0] TWIN = 11'd1184;

  reg [31:0] words[0:31];
  reg [4:0] put_at;
  reg [4:0] take_at = 5'd0;  // with no initial value, Yosys makes a copy to address the RAM
  reg active, arriving, at_twin, has_room;

  wire [4:0] level = put_at - take_at;

  assign wants = active && has_room && address < written;
  assign ready = put_at != take_at;
  assign head = words[take_at];

  always @(posedge clk) begin
    if (arriving) words[put_at] <= word;
    has_room <= level < 5'd28;
    arriving <= granted;
    if (arriving) put_at <= put_at + 5'd1;
    if (take) take_at <= take_at + 5'd1;  // `take` comes late, so it stays out of the carry chain
    if (granted) begin
      address <= address + (!in_twos ? 11'd1 : at_twin ? 11'd1 - TWIN : TWIN);
      at_twin <= !at_twin;
    end
    if (seek) address <= seek_at;
    if (seek || clear) {active, has_room, arriving, at_twin, put_at, take_at} <= {!clear, 13'h1000};
  end
endmodule
