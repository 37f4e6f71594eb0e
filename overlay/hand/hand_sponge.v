// SHA-3 and SHAKE (FIPS 202) on one Keccak core with no buffer (Xing & Li, 3.6). The first 42
// words of the state, which cover every rate, form a ring. Words enter and leave as it turns.
//
//   `start`    1 cycle    clears the state, at any time
//   a block    42 cycles  a whole turn; it waits for each word within the rate
//   then       24 cycles  a round each
//
// A message's `last` word has its 0 to 3 last bytes and the first byte of padding.
module hand_sponge (
    input  wire        clk,
    input  wire        start,
    input  wire [ 5:0] rate,  // in words, read at the start
    output wire        in_ready,
    input  wire        in_take,
    input  wire [31:0] in,
    input  wire        last,
    output wire        out_ready,
    input  wire        out_take,
    output wire [31:0] out
);
  localparam RING = 42;

  reg [1599:0] state;
  reg [5:0] position;  // in the ring, or the round
  reg [5:0] rate_end;
  reg absorbs, squeezes, coasts, permutes;  // one of these
  reg padding, absorbed;

  wire [319:0] effect;
  wire [1599:0] permuted;
  wire ends_rate = position == rate_end;
  wire ends_message = in_take && last;
  wire closes = ends_rate && (padding || ends_message);  // the last bit of pad10*1
  wire turns = in_take || out_take || coasts;
  wire [31:0] entering = out ^ (absorbs ? in : 32'b0) ^ {closes, 31'b0};

  hand_theta theta (.state(state), .effect(effect));
  hand_rho_to_iota rest (.state(state ^ {5{effect}}), .round(position[4:0]), .next(permuted));

  assign {in_ready, out_ready, out} = {absorbs, squeezes, state[31:0]};

  always @(posedge clk) begin
    if (permutes) state <= permuted;
    else if (turns) state[32*RING-1:0] <= {entering, state[32*RING-1:32]};
    if (start) state <= 1600'b0;
  end

  always @(posedge clk) begin
    if (turns || permutes) position <= position + 6'd1;
    if (ends_message) {padding, absorbed} <= 2'b11;
    if (turns && (ends_rate || ends_message)) {absorbs, squeezes, coasts} <= 3'b001;
    if (turns && position == RING - 1) begin
      {absorbs, squeezes, coasts, permutes, padding, position} <= {5'b00010, 6'd0};
    end
    if (permutes && position == 6'd23) begin
      {absorbs, squeezes, permutes, position} <= {!absorbed, absorbed, 1'b0, 6'd0};
    end
    if (start) begin
      {absorbs, squeezes, coasts, permutes, padding, absorbed} <= 6'b100000;
      {position, rate_end} <= {6'd0, rate - 6'd1};
    end
  end
endmodule
