// Watches a kernel's memory port, and drives none of it. A kernel from Vitis ignores bus errors, so
// they are recorded here, alike for every kernel.
//
//   0x0  0x4b46 in bits 31:16, and the version of these registers
//   0x4  cycles from the first read request to the latest write response; it saturates
//   0x8  bit 0: a read has failed; bit 1: a write has failed
//
// Any write clears 0x4 and 0x8.
module kemflow_counter (
    (* X_INTERFACE_INFO = "xilinx.com:signal:clock:1.0 ap_clk CLK" *)
    (* X_INTERFACE_PARAMETER = "ASSOCIATED_BUSIF s_axi_control:monitor, ASSOCIATED_RESET ap_rst_n" *)
    input  wire        ap_clk,
    (* X_INTERFACE_INFO = "xilinx.com:signal:reset:1.0 ap_rst_n RST" *)
    (* X_INTERFACE_PARAMETER = "POLARITY ACTIVE_LOW" *)
    input  wire        ap_rst_n,

    input  wire [ 3:0] s_axi_control_AWADDR,
    input  wire        s_axi_control_AWVALID,
    output wire        s_axi_control_AWREADY,
    input  wire [31:0] s_axi_control_WDATA,
    input  wire [ 3:0] s_axi_control_WSTRB,
    input  wire        s_axi_control_WVALID,
    output wire        s_axi_control_WREADY,
    output wire [ 1:0] s_axi_control_BRESP,
    output reg         s_axi_control_BVALID,
    input  wire        s_axi_control_BREADY,
    input  wire [ 3:0] s_axi_control_ARADDR,
    input  wire        s_axi_control_ARVALID,
    output wire        s_axi_control_ARREADY,
    output reg  [31:0] s_axi_control_RDATA,
    output wire [ 1:0] s_axi_control_RRESP,
    output reg         s_axi_control_RVALID,
    input  wire        s_axi_control_RREADY,

    // Vivado compares a monitor's widths with the bus's, so the unused addresses and data are here.
    // Every kernel drives these signals: pynq may refuse a design with a pin that nothing drives.
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 monitor ARADDR" *)
    (* X_INTERFACE_MODE = "monitor" *)
    (* X_INTERFACE_PARAMETER = "PROTOCOL AXI4, DATA_WIDTH 64, ADDR_WIDTH 64" *)
    input  wire [63:0] monitor_ARADDR,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 monitor ARVALID" *)
    input  wire        monitor_ARVALID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 monitor ARREADY" *)
    input  wire        monitor_ARREADY,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 monitor RDATA" *)
    input  wire [63:0] monitor_RDATA,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 monitor RRESP" *)
    input  wire [ 1:0] monitor_RRESP,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 monitor RVALID" *)
    input  wire        monitor_RVALID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 monitor RREADY" *)
    input  wire        monitor_RREADY,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 monitor AWADDR" *)
    input  wire [63:0] monitor_AWADDR,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 monitor AWVALID" *)
    input  wire        monitor_AWVALID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 monitor AWREADY" *)
    input  wire        monitor_AWREADY,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 monitor WDATA" *)
    input  wire [63:0] monitor_WDATA,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 monitor WVALID" *)
    input  wire        monitor_WVALID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 monitor WREADY" *)
    input  wire        monitor_WREADY,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 monitor BRESP" *)
    input  wire [ 1:0] monitor_BRESP,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 monitor BVALID" *)
    input  wire        monitor_BVALID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 monitor BREADY" *)
    input  wire        monitor_BREADY
);
  localparam [31:0] IDENTITY = 32'h4b46_0001;

  reg [31:0] elapsed, cycles;
  reg [1:0] errors;
  reg counting, clear;

  wire unused = &{s_axi_control_AWADDR, s_axi_control_WDATA, s_axi_control_WSTRB,
                  s_axi_control_ARADDR[1:0], monitor_RRESP[0], monitor_BRESP[0],
                  monitor_ARADDR, monitor_ARREADY, monitor_RDATA, monitor_RREADY, monitor_AWADDR,
                  monitor_AWVALID, monitor_AWREADY, monitor_WDATA, monitor_WVALID, monitor_WREADY,
                  monitor_BREADY};

  assign {s_axi_control_AWREADY, s_axi_control_WREADY} = {2{clear}};
  assign {s_axi_control_BRESP, s_axi_control_RRESP} = 4'b0;
  assign s_axi_control_ARREADY = !s_axi_control_RVALID;

  always @(posedge ap_clk) begin
    clear <= s_axi_control_AWVALID && s_axi_control_WVALID && !clear && !s_axi_control_BVALID;
    s_axi_control_BVALID <= s_axi_control_BVALID ? !s_axi_control_BREADY : clear;
    s_axi_control_RVALID <= s_axi_control_RVALID ? !s_axi_control_RREADY : s_axi_control_ARVALID;
    if (s_axi_control_ARREADY)
      case (s_axi_control_ARADDR[3:2])
        2'd0: s_axi_control_RDATA <= IDENTITY;
        2'd1: s_axi_control_RDATA <= cycles;
        2'd2: s_axi_control_RDATA <= {30'b0, errors};
        default: s_axi_control_RDATA <= 0;
      endcase
    if (!ap_rst_n) {clear, s_axi_control_BVALID, s_axi_control_RVALID} <= 0;
  end

  always @(posedge ap_clk) begin
    if (monitor_ARVALID) counting <= 1'b1;
    if ((counting || monitor_ARVALID) && !(&elapsed)) elapsed <= elapsed + 1;
    if (monitor_BVALID) cycles <= elapsed;
    errors <= errors | {monitor_BVALID && monitor_BRESP[1], monitor_RVALID && monitor_RRESP[1]};
    if (clear || !ap_rst_n) {counting, cycles, errors, elapsed} <= {35'b0, 32'd1};
  end
endmodule
