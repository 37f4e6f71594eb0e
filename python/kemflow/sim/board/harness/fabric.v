// One compute unit as an overlay has it: the shell and its core, with the counter on its memory port.
module fabric (
    input  wire        clk,
    input  wire        rst_n,
    output wire        busy,

    input  wire        to_counter,  // the register access is for it, and not for the kernel
    input  wire [ 5:0] offset,
    input  wire [31:0] written,
    input  wire        write_address_valid,
    output wire        write_address_ready,
    input  wire        write_valid,
    output wire        write_ready,
    output wire        write_done,
    input  wire        read_valid,
    output wire        read_ready,
    output wire        read_done,
    output wire [31:0] read_data,

    output wire [63:0] araddr,
    output wire [ 7:0] arlen,
    output wire        arvalid,
    input  wire [63:0] rdata,
    input  wire [ 1:0] rresp,
    input  wire        rlast,
    input  wire        rvalid,
    output wire        rready,
    output wire [63:0] awaddr,
    output wire        awvalid,
    output wire [63:0] wdata,
    output wire        wlast,
    output wire        wvalid,
    input  wire [ 1:0] bresp,
    input  wire        bvalid,
    output wire        bready
);
  wire [1:0] awready, wready, written_back, arready, read_back;
  wire [31:0] kernel_data, counter_data;

  assign busy = kernel.control.start;
  assign write_address_ready = awready[to_counter];
  assign write_ready = wready[to_counter];
  assign write_done = written_back[to_counter];
  assign read_ready = arready[to_counter];
  assign read_done = read_back[to_counter];
  assign read_data = to_counter ? counter_data : kernel_data;

  /* verilator lint_off PINMISSING */
  kemflow kernel (
      .ap_clk(clk), .ap_rst_n(rst_n),
      .s_axi_control_AWADDR(offset), .s_axi_control_AWVALID(write_address_valid && !to_counter),
      .s_axi_control_AWREADY(awready[0]), .s_axi_control_WDATA(written), .s_axi_control_WSTRB(4'hf),
      .s_axi_control_WVALID(write_valid && !to_counter), .s_axi_control_WREADY(wready[0]),
      .s_axi_control_BVALID(written_back[0]), .s_axi_control_BREADY(1'b1),
      .s_axi_control_ARADDR(offset), .s_axi_control_ARVALID(read_valid && !to_counter),
      .s_axi_control_ARREADY(arready[0]), .s_axi_control_RDATA(kernel_data),
      .s_axi_control_RVALID(read_back[0]), .s_axi_control_RREADY(1'b1),
      .m_axi_gmem_ARADDR(araddr), .m_axi_gmem_ARLEN(arlen),
      .m_axi_gmem_ARVALID(arvalid), .m_axi_gmem_ARREADY(1'b1),
      .m_axi_gmem_RID(1'b0), .m_axi_gmem_RDATA(rdata), .m_axi_gmem_RRESP(rresp),
      .m_axi_gmem_RLAST(rlast), .m_axi_gmem_RVALID(rvalid), .m_axi_gmem_RREADY(rready),
      .m_axi_gmem_AWADDR(awaddr), .m_axi_gmem_AWVALID(awvalid), .m_axi_gmem_AWREADY(1'b1),
      .m_axi_gmem_WDATA(wdata), .m_axi_gmem_WLAST(wlast),
      .m_axi_gmem_WVALID(wvalid), .m_axi_gmem_WREADY(1'b1),
      .m_axi_gmem_BID(1'b0), .m_axi_gmem_BRESP(bresp),
      .m_axi_gmem_BVALID(bvalid), .m_axi_gmem_BREADY(bready)
  );

  kemflow_counter counter (
      .ap_clk(clk), .ap_rst_n(rst_n),
      .s_axi_control_AWADDR(offset[3:0]), .s_axi_control_AWVALID(write_address_valid && to_counter),
      .s_axi_control_AWREADY(awready[1]), .s_axi_control_WDATA(written), .s_axi_control_WSTRB(4'hf),
      .s_axi_control_WVALID(write_valid && to_counter), .s_axi_control_WREADY(wready[1]),
      .s_axi_control_BVALID(written_back[1]), .s_axi_control_BREADY(1'b1),
      .s_axi_control_ARADDR(offset[3:0]), .s_axi_control_ARVALID(read_valid && to_counter),
      .s_axi_control_ARREADY(arready[1]), .s_axi_control_RDATA(counter_data),
      .s_axi_control_RVALID(read_back[1]), .s_axi_control_RREADY(1'b1),
      .monitor_ARADDR(araddr), .monitor_ARVALID(arvalid), .monitor_ARREADY(1'b1),
      .monitor_RDATA(rdata), .monitor_RRESP(rresp), .monitor_RVALID(rvalid), .monitor_RREADY(rready),
      .monitor_AWADDR(awaddr), .monitor_AWVALID(awvalid), .monitor_AWREADY(1'b1),
      .monitor_WDATA(wdata), .monitor_WVALID(wvalid), .monitor_WREADY(1'b1),
      .monitor_BRESP(bresp), .monitor_BVALID(bvalid), .monitor_BREADY(bready)
  );
  /* verilator lint_on PINMISSING */
endmodule
