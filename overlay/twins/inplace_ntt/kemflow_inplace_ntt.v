// hls/kernels/inplace_ntt.hpp by hand: the core's butterflies and banks, with that kernel's ports.
//
//   1 cycle     takes the direction
//   128 cycles  load a pair each, through idle butterflies
//   448 cycles  seven layers; a step is written back 9 cycles after it starts
//   128 cycles  unload a pair each, into a queue of four that absorbs a stall
module kemflow_inplace_ntt (
    input  wire        clk,
    input  wire        rst_n,
    input  wire [ 7:0] inverse_tdata,
    input  wire        inverse_tvalid,
    output wire        inverse_tready,
    input  wire [31:0] source_tdata,
    input  wire        source_tvalid,
    output wire        source_tready,
    output wire [31:0] result_tdata,
    output wire        result_tvalid,
    input  wire        result_tready
);
  reg idle, loads, transforms, unloads;  // one of these
  reg inverse, loaded, unloaded;
  reg [1:0] forward_line, inverse_line;
  reg [23:0] source, a, b;
  reg [11:0] w;
  reg [2:0] queued;

  wire [6:0] low_index, high_index, group;
  wire [11:0] twiddle;
  wire [23:0] low, high, x, y, result;
  wire last, unused_first_layer, unused_last_of_layer;
  wire [6:0] unused_early;
  wire unused = ^{inverse_tdata[7:1], source_tdata[31:28], source_tdata[15:12], high_index[0]};

  wire steps = loads && source_tvalid || transforms || unloads && queued < 3'd3;
  wire turns = idle ? inverse_tvalid : steps && last;
  wire runs_forward = transforms && !inverse, runs_inverse = transforms && inverse;
  wire [1:0] oldest = queued[1:0] - 2'd1;

  assign {inverse_tready, source_tready, result_tvalid} = {idle, loads, queued != 3'd0};
  assign result_tdata = {4'b0, result[23:12], 4'b0, result[11:0]};

  hand_walk walk (
      .clk(clk), .restart(turns), .advance(steps), .forward(runs_forward), .inverse(runs_inverse),
      .low(low_index), .high(high_index), .early(unused_early), .group(group),
      .first_layer(unused_first_layer), .last_of_layer(unused_last_of_layer), .last(last)
  );
  hand_twiddles #(.TABLES(2)) twiddles (.clk(clk), .address({inverse, group}), .factor(twiddle));
  hand_banks #(.ROW_BITS(6), .LATENCY(9)) banks (
      .clk(clk), .clear(!rst_n), .low_row(low_index[6:1]), .high_row(high_index[6:1]),
      .low_bank(^low_index), .writes_low(steps && !unloads), .writes_high(transforms),
      .low(low), .high(high), .new_low(x), .new_high(y)
  );

  genvar i;
  generate
    for (i = 0; i < 24; i = i + 12) begin : butterflies
      hand_butterfly butterfly (
          .clk(clk), .a(a[i+:12]), .b(b[i+:12]), .w(w), .crosses(forward_line[1]),
          .sums(inverse_line[1]), .halves(inverse_line[1]), .subtracts(inverse_line[1]),
          .compresses(1'b0), .decompresses(1'b0), .x(x[i+:12]), .y(y[i+:12])
      );
    end
    for (i = 0; i < 24; i = i + 1) begin : queue
      reg [3:0] bits;
      assign result[i] = bits[oldest];
      always @(posedge clk) if (unloaded) bits <= {bits[2:0], low[i]};
    end
  endgenerate

  always @(posedge clk) begin
    if (turns) {idle, loads, transforms, unloads} <= {unloads, idle, loads, transforms};
    if (idle) inverse <= inverse_tdata[0];
    {loaded, source} <= {loads, source_tdata[27:16], source_tdata[11:0]};
    {a, b, w} <= {loaded ? source : low, high, twiddle};
    forward_line <= {forward_line[0], runs_forward};
    inverse_line <= {inverse_line[0], runs_inverse};
    unloaded <= unloads && steps;
    queued <= queued + {2'b0, unloaded} - {2'b0, result_tvalid && result_tready};
    if (!rst_n) {idle, loads, transforms, unloads, unloaded, queued} <= 8'b1000_0000;
  end
endmodule
