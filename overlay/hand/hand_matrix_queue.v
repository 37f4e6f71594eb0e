// Up to four entries of the matrix, which lets sampling run ahead of the arithmetic.
// `head` follows `take` by a cycle.
module hand_matrix_queue (
    input  wire        clk,
    input  wire        clear,
    output reg         has_room,  // for three more pairs
    input  wire        put,
    input  wire [23:0] tail,
    output wire        ready,
    input  wire        take,
    output reg  [23:0] head
);
  (* no_rw_check *) reg [23:0] pairs[0:511];
  reg [8:0] put_at, take_at;

  wire [8:0] level = put_at - take_at;

  assign ready = put_at != take_at;

  always @(posedge clk) begin
    if (put) pairs[put_at] <= tail;
    head <= pairs[take_at];
    has_room <= level < 9'd504;
    if (put) put_at <= put_at + 9'd1;
    if (take) take_at <= take_at + 9'd1;
    if (clear) {put_at, take_at} <= 18'd0;
  end
endmodule
