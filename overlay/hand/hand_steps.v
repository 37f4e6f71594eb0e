// A program counter with two loops from 0 to k - 1: j inside, i outside.
// A step takes a cycle to fetch, and then `runs` until the cycle in which it is `finished`.
module hand_steps #(
    parameter BITS = 5
) (
    input  wire            clk,
    input  wire            clear,
    input  wire [BITS-1:0] entry,
    input  wire [     1:0] last_index,  // k - 1
    input  wire            finished,
    input  wire [     1:0] j_steps,     // if not 0, this step ends a loop over j of that many
    input  wire            ends_i,      // then it ends a loop over i, which starts at `target`
    input  wire            jumps,       // or else `target` is next
    input  wire [BITS-1:0] target,
    output reg  [BITS-1:0] step,
    output reg  [     1:0] i,
    output reg  [     1:0] j,
    output reg             runs
);
  wire repeats_j = j_steps != 2'd0 && j != last_index;
  wire repeats_i = ends_i && i != last_index;
  wire [BITS-1:0] back = repeats_j ? {{BITS - 2{1'b0}}, j_steps} : {BITS{1'b0}};

  always @(posedge clk) begin
    runs <= !clear && !finished;
    if (clear) begin
      {step, i, j} <= {entry, 4'd0};
    end else if (finished) begin
      step <= !repeats_j && (repeats_i || jumps) ? target : step - back + 1'b1;
      if (j_steps != 2'd0) j <= repeats_j ? j + 2'd1 : 2'd0;
      if (ends_i && !repeats_j) i <= repeats_i ? i + 2'd1 : 2'd0;
    end
  end
endmodule
