// The order in which a pass visits a polynomial's 128 pairs, a step for each `advance`.
//
// A transform takes 7 layers of 64 steps, two pairs a step. Any other pass takes the pairs in turn.
// Each pair is read at least 32 steps after the step that last wrote it, within a pass and from
// one pass to the next, so a pipeline shorter than that never waits.
module hand_walk (
    input  wire       clk,
    input  wire       restart,
    input  wire       advance,
    input  wire       forward,
    input  wire       inverse,
    output wire [6:0] low,      // indices; the same but in a transform
    output wire [6:0] high,
    output wire [6:0] early,    // `high` straight from the counter, outside an NTT's later layers
    output reg  [6:0] group,    // counts the twiddle factors
    output wire       first_layer,
    output wire       last_of_layer,
    output wire       last
);
  reg [8:0] step = 9'd0;  // with no initial value, Yosys makes a copy to address the noise

  wire transforms = forward || inverse;
  wire [2:0] layer = step[8:6];
  // Ones below the bit in which the two indices differ.
  wire [5:0] below = forward ? 6'h3f >> layer : inverse ? ~(6'h3f << layer) : 6'h00;
  wire [6:0] spread = {step[5:0] & ~below, 1'b0} | {1'b0, step[5:0] & below};

  assign low = transforms ? spread : step[6:0];
  assign high = transforms ? spread | {below, 1'b1} & ~{1'b0, below} : step[6:0];
  assign early = {forward || step[6], step[5:0]};
  assign first_layer = layer == 3'd0;
  assign last_of_layer = &step[5:0];
  assign last = last_of_layer && layer == (transforms ? 3'd6 : 3'd1);

  always @(posedge clk) begin
    if (advance) step <= step + 9'd1;
    if (advance && (step[5:0] & below) == below) group <= group + 7'd1;
    if (restart) {step, group} <= 16'd0;
  end
endmodule
