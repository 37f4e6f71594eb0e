// Puts any kemflow_core behind the ports and registers that Vitis gives hls/tops/kemflow.cpp.
//
// A call streams `source_words` words from memory into the core and `destination_words` back.
// A bus error ends the call early and resets the core. The last word, which is the last job's
// status, is written only when all else has succeeded: so a host learns of the error from it.
// A call with no words also resets the core, which is how a host does that.
module kemflow (
    (* X_INTERFACE_INFO = "xilinx.com:signal:clock:1.0 ap_clk CLK" *)
    (* X_INTERFACE_PARAMETER = "ASSOCIATED_BUSIF s_axi_control:m_axi_gmem, ASSOCIATED_RESET ap_rst_n" *)
    input  wire        ap_clk,
    (* X_INTERFACE_INFO = "xilinx.com:signal:reset:1.0 ap_rst_n RST" *)
    (* X_INTERFACE_PARAMETER = "POLARITY ACTIVE_LOW" *)
    input  wire        ap_rst_n,
    (* X_INTERFACE_INFO = "xilinx.com:signal:interrupt:1.0 interrupt INTERRUPT" *)
    (* X_INTERFACE_PARAMETER = "SENSITIVITY LEVEL_HIGH" *)
    /* verilator lint_off SYMRSVDWORD */
    output wire        interrupt,
    /* verilator lint_on SYMRSVDWORD */

    input  wire [ 5:0] s_axi_control_AWADDR,
    input  wire        s_axi_control_AWVALID,
    output wire        s_axi_control_AWREADY,
    input  wire [31:0] s_axi_control_WDATA,
    input  wire [ 3:0] s_axi_control_WSTRB,
    input  wire        s_axi_control_WVALID,
    output wire        s_axi_control_WREADY,
    output wire [ 1:0] s_axi_control_BRESP,
    output wire        s_axi_control_BVALID,
    input  wire        s_axi_control_BREADY,
    input  wire [ 5:0] s_axi_control_ARADDR,
    input  wire        s_axi_control_ARVALID,
    output wire        s_axi_control_ARREADY,
    output wire [31:0] s_axi_control_RDATA,
    output wire [ 1:0] s_axi_control_RRESP,
    output wire        s_axi_control_RVALID,
    input  wire        s_axi_control_RREADY,

    // Vivado adds no port to an interface that is named this way, so each must name it (UG994).
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem AWID" *)
    (* X_INTERFACE_PARAMETER = "MAX_BURST_LENGTH 16, SUPPORTS_NARROW_BURST 0, NUM_READ_OUTSTANDING 8, NUM_WRITE_OUTSTANDING 8" *)
    output wire [ 0:0] m_axi_gmem_AWID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem AWADDR" *)
    output wire [63:0] m_axi_gmem_AWADDR,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem AWLEN" *)
    output wire [ 7:0] m_axi_gmem_AWLEN,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem AWSIZE" *)
    output wire [ 2:0] m_axi_gmem_AWSIZE,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem AWBURST" *)
    output wire [ 1:0] m_axi_gmem_AWBURST,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem AWCACHE" *)
    output wire [ 3:0] m_axi_gmem_AWCACHE,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem AWPROT" *)
    output wire [ 2:0] m_axi_gmem_AWPROT,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem AWVALID" *)
    output wire        m_axi_gmem_AWVALID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem AWREADY" *)
    input  wire        m_axi_gmem_AWREADY,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem WDATA" *)
    output wire [63:0] m_axi_gmem_WDATA,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem WSTRB" *)
    output wire [ 7:0] m_axi_gmem_WSTRB,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem WLAST" *)
    output wire        m_axi_gmem_WLAST,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem WVALID" *)
    output wire        m_axi_gmem_WVALID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem WREADY" *)
    input  wire        m_axi_gmem_WREADY,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem BID" *)
    input  wire [ 0:0] m_axi_gmem_BID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem BRESP" *)
    input  wire [ 1:0] m_axi_gmem_BRESP,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem BVALID" *)
    input  wire        m_axi_gmem_BVALID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem BREADY" *)
    output wire        m_axi_gmem_BREADY,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem ARID" *)
    output wire [ 0:0] m_axi_gmem_ARID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem ARADDR" *)
    output wire [63:0] m_axi_gmem_ARADDR,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem ARLEN" *)
    output wire [ 7:0] m_axi_gmem_ARLEN,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem ARSIZE" *)
    output wire [ 2:0] m_axi_gmem_ARSIZE,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem ARBURST" *)
    output wire [ 1:0] m_axi_gmem_ARBURST,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem ARCACHE" *)
    output wire [ 3:0] m_axi_gmem_ARCACHE,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem ARPROT" *)
    output wire [ 2:0] m_axi_gmem_ARPROT,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem ARVALID" *)
    output wire        m_axi_gmem_ARVALID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem ARREADY" *)
    input  wire        m_axi_gmem_ARREADY,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem RID" *)
    input  wire [ 0:0] m_axi_gmem_RID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem RDATA" *)
    input  wire [63:0] m_axi_gmem_RDATA,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem RRESP" *)
    input  wire [ 1:0] m_axi_gmem_RRESP,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem RLAST" *)
    input  wire        m_axi_gmem_RLAST,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem RVALID" *)
    input  wire        m_axi_gmem_RVALID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 m_axi_gmem RREADY" *)
    output wire        m_axi_gmem_RREADY
);
  localparam [2:0] EIGHT_BYTES = 3'd3;
  localparam [1:0] INCREMENTING = 2'b01;
  localparam [3:0] BUFFERABLE = 4'b0011;

  assign {m_axi_gmem_AWID, m_axi_gmem_ARID} = 2'b0;
  assign {m_axi_gmem_AWSIZE, m_axi_gmem_ARSIZE} = {2{EIGHT_BYTES}};
  assign {m_axi_gmem_AWBURST, m_axi_gmem_ARBURST} = {2{INCREMENTING}};
  assign {m_axi_gmem_AWCACHE, m_axi_gmem_ARCACHE} = {2{BUFFERABLE}};
  assign {m_axi_gmem_AWPROT, m_axi_gmem_ARPROT} = 6'b0;
  assign m_axi_gmem_WSTRB = 8'hff;
  assign {s_axi_control_BRESP, s_axi_control_RRESP} = 4'b0;
  // A burst starts only when all of it has room, so the shell never holds up the interconnect.
  assign {m_axi_gmem_RREADY, m_axi_gmem_BREADY} = 2'b11;

  wire [63:0] source, destination;
  wire [31:0] source_words, destination_words;
  wire launch, reader_finished, writer_finished, reads_complete;
  wire unused = &{m_axi_gmem_BID, m_axi_gmem_RID, m_axi_gmem_BRESP[0], m_axi_gmem_RRESP[0],
                  source[2:0], destination[2:0]};

  wire bus_error = m_axi_gmem_RVALID && m_axi_gmem_RRESP[1] || m_axi_gmem_BVALID && m_axi_gmem_BRESP[1];
  wire is_empty_call = source_words == 32'd0 && destination_words == 32'd0;
  reg failed, core_rst_n;
  always @(posedge ap_clk) begin
    failed <= ap_rst_n && (launch ? is_empty_call : failed || bus_error);
    core_rst_n <= ap_rst_n && !failed;
  end

  kemflow_control control (
      .clk(ap_clk), .rst_n(ap_rst_n), .irq(interrupt),
      .awaddr(s_axi_control_AWADDR), .awvalid(s_axi_control_AWVALID), .awready(s_axi_control_AWREADY),
      .wdata(s_axi_control_WDATA), .wstrb(s_axi_control_WSTRB),
      .wvalid(s_axi_control_WVALID), .wready(s_axi_control_WREADY),
      .bvalid(s_axi_control_BVALID), .bready(s_axi_control_BREADY),
      .araddr(s_axi_control_ARADDR), .arvalid(s_axi_control_ARVALID), .arready(s_axi_control_ARREADY),
      .rdata(s_axi_control_RDATA), .rvalid(s_axi_control_RVALID), .rready(s_axi_control_RREADY),
      .source(source), .destination(destination),
      .source_words(source_words), .destination_words(destination_words),
      .launch(launch), .finished(reader_finished && writer_finished)
  );

  wire [63:0] request, reply;
  wire request_valid, request_ready, reply_valid, reply_ready;

  kemflow_reader reader (
      .clk(ap_clk), .rst_n(ap_rst_n), .launch(launch), .failed(failed),
      .first_word(source[63:3]), .words(source_words),
      .complete(reads_complete), .finished(reader_finished),
      .araddr(m_axi_gmem_ARADDR), .arlen(m_axi_gmem_ARLEN),
      .arvalid(m_axi_gmem_ARVALID), .arready(m_axi_gmem_ARREADY),
      .rdata(m_axi_gmem_RDATA), .rlast(m_axi_gmem_RLAST), .rvalid(m_axi_gmem_RVALID),
      .tdata(request), .tvalid(request_valid), .tready(request_ready)
  );

  kemflow_core core (
      .clk(ap_clk), .rst_n(core_rst_n),
      .s_axis_tdata(request), .s_axis_tvalid(request_valid), .s_axis_tready(request_ready),
      .m_axis_tdata(reply), .m_axis_tvalid(reply_valid), .m_axis_tready(reply_ready)
  );

  kemflow_writer writer (
      .clk(ap_clk), .rst_n(ap_rst_n), .launch(launch), .failed(failed),
      .first_word(destination[63:3]), .words(destination_words),
      .reads_complete(reads_complete), .finished(writer_finished),
      .tdata(reply), .tvalid(reply_valid), .tready(reply_ready),
      .awaddr(m_axi_gmem_AWADDR), .awlen(m_axi_gmem_AWLEN),
      .awvalid(m_axi_gmem_AWVALID), .awready(m_axi_gmem_AWREADY),
      .wdata(m_axi_gmem_WDATA), .wlast(m_axi_gmem_WLAST),
      .wvalid(m_axi_gmem_WVALID), .wready(m_axi_gmem_WREADY), .bvalid(m_axi_gmem_BVALID)
  );
endmodule
