// `out` is `in` of CYCLES cycles ago. With `clear` tied low it maps to shift-register LUTs.
module hand_delay #(
    parameter WIDTH  = 1,
    parameter CYCLES = 1
) (
    input  wire             clk,
    input  wire             clear,
    input  wire [WIDTH-1:0] in,
    output wire [WIDTH-1:0] out
);
  reg  [    WIDTH*CYCLES-1:0] line;
  wire [WIDTH*(CYCLES+1)-1:0] taps = {line, in};

  assign out = taps[WIDTH*CYCLES+:WIDTH];

  always @(posedge clk) line <= clear ? {WIDTH * CYCLES{1'b0}} : taps[WIDTH*CYCLES-1:0];
endmodule
