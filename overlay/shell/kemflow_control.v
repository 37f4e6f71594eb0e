// The AXI-Lite registers of an ap_ctrl_hs kernel (UG1399, "S_AXILITE Control Register Map").
module kemflow_control (
    input  wire        clk,
    input  wire        rst_n,
    output reg         irq,

    input  wire [ 5:0] awaddr,
    input  wire        awvalid,
    output wire        awready,
    input  wire [31:0] wdata,
    input  wire [ 3:0] wstrb,
    input  wire        wvalid,
    output reg         wready,
    output reg         bvalid,
    input  wire        bready,
    input  wire [ 5:0] araddr,
    input  wire        arvalid,
    output wire        arready,
    output reg  [31:0] rdata,
    output reg         rvalid,
    input  wire        rready,

    output reg  [63:0] source,
    output reg  [63:0] destination,
    output reg  [31:0] source_words,
    output reg  [31:0] destination_words,
    output wire        launch,   // a call begins at this edge
    input  wire        finished
);
  localparam [5:0] CONTROL = 6'h00, GLOBAL_ENABLE = 6'h04, ENABLES = 6'h08, EVENTS = 6'h0c;
  localparam [5:0] SOURCE = 6'h10, DESTINATION = 6'h1c, HIGH_HALF = 6'h04;
  localparam [5:0] SOURCE_WORDS = 6'h28, DESTINATION_WORDS = 6'h30;

  reg start, running, done, ready, auto_restart, global_enable;
  reg [1:0] enables, events;  // of ready and done
  reg [5:0] write_at;

  wire [5:0] read_at = {araddr[5:2], 2'b0};
  wire unused = &{awaddr[1:0], araddr[1:0]};
  wire reading = arvalid && arready;
  wire writing = wvalid && wready;
  wire writing_low_byte = writing && wstrb[0];
  wire ending = running && finished;
  wire [1:0] toggled = writing_low_byte && write_at == EVENTS ? wdata[1:0] : 2'b0;

  assign awready = !wready && !bvalid;
  assign arready = !rvalid;
  assign launch  = start && !running;

  wire [31:0] strobed = {{8{wstrb[3]}}, {8{wstrb[2]}}, {8{wstrb[1]}}, {8{wstrb[0]}}};
  function [31:0] merged(input [31:0] old);
    merged = wdata & strobed | old & ~strobed;
  endfunction

  always @(posedge clk) begin
    if (awvalid && awready) write_at <= {awaddr[5:2], 2'b0};
    wready <= rst_n && (wready ? !wvalid : awvalid && awready);
    bvalid <= rst_n && (bvalid ? !bready : writing);
    rvalid <= rst_n && (rvalid ? !rready : arvalid);
  end

  always @(posedge clk)
    if (reading)
      case (read_at)
        CONTROL: rdata <= {22'b0, irq, 1'b0, auto_restart, 3'b0, ready, !start, done, start};
        GLOBAL_ENABLE: rdata <= {31'b0, global_enable};
        ENABLES: rdata <= {30'b0, enables};
        EVENTS: rdata <= {30'b0, events};
        SOURCE: rdata <= source[31:0];
        SOURCE + HIGH_HALF: rdata <= source[63:32];
        DESTINATION: rdata <= destination[31:0];
        DESTINATION + HIGH_HALF: rdata <= destination[63:32];
        SOURCE_WORDS: rdata <= source_words;
        DESTINATION_WORDS: rdata <= destination_words;
        default: rdata <= 0;
      endcase

  always @(posedge clk) begin
    if (reading && read_at == CONTROL) {ready, done} <= 2'b00;
    if (launch) running <= 1'b1;
    if (ending) {running, start, ready, done} <= {1'b0, auto_restart, 2'b11};
    events <= events ^ toggled | (ending ? enables : 2'b0);
    irq <= global_enable && events != 0;

    if (writing_low_byte)
      case (write_at)
        CONTROL: begin
          if (wdata[0]) start <= 1'b1;
          auto_restart <= wdata[7];
        end
        GLOBAL_ENABLE: global_enable <= wdata[0];
        ENABLES: enables <= wdata[1:0];
        default: ;
      endcase
    if (writing)
      case (write_at)
        SOURCE: source[31:0] <= merged(source[31:0]);
        SOURCE + HIGH_HALF: source[63:32] <= merged(source[63:32]);
        DESTINATION: destination[31:0] <= merged(destination[31:0]);
        DESTINATION + HIGH_HALF: destination[63:32] <= merged(destination[63:32]);
        SOURCE_WORDS: source_words <= merged(source_words);
        DESTINATION_WORDS: destination_words <= merged(destination_words);
        default: ;
      endcase

    if (!rst_n) begin
      {start, running, done, ready, auto_restart, global_enable, enables, events, irq} <= 0;
      {source, destination, source_words, destination_words} <= 0;
    end
  end
endmodule
