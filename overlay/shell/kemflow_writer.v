// Stream to memory. It starts a burst once the queue holds all of it.
module kemflow_writer (
    input  wire        clk,
    input  wire        rst_n,
    input  wire        launch,
    input  wire        failed,  // start nothing more
    input  wire [60:0] first_word,
    input  wire [31:0] words,
    input  wire        reads_complete,
    output wire        finished,

    input  wire [63:0] tdata,
    input  wire        tvalid,
    output wire        tready,

    output wire [63:0] awaddr,
    output wire [ 7:0] awlen,
    output wire        awvalid,
    input  wire        awready,
    output wire [63:0] wdata,
    output wire        wlast,
    output wire        wvalid,
    input  wire        wready,
    input  wire        bvalid
);
  localparam [3:0] MOST_OPEN_BURSTS = 8;

  reg  [4:0] beats_to_send;
  reg  [3:0] open_bursts;
  wire [6:0] level;
  wire [4:0] beats;
  wire issue, exhausted, is_last;

  // The last burst vouches for the call, so it waits for every other response.
  wire in_turn = is_last ? open_bursts == 0 && reads_complete : open_bursts != MOST_OPEN_BURSTS;
  wire allowed = !failed && !wvalid && level >= {2'b0, beats} && in_turn;
  wire pop = wvalid && wready;

  assign tready   = !level[6] && !exhausted && !failed;
  assign wvalid   = beats_to_send != 0;
  assign wlast    = beats_to_send == 1;
  assign finished = (failed || exhausted) && open_bursts == 0;

  kemflow_bursts bursts (
      .clk(clk), .rst_n(rst_n), .launch(launch), .first_word(first_word), .words(words),
      .beats(beats), .is_last(is_last), .allowed(allowed), .issue(issue), .exhausted(exhausted),
      .address(awaddr), .length(awlen), .valid(awvalid), .ready(awready)
  );

  kemflow_queue queue (
      .clk(clk), .clear(!rst_n || failed && launch),
      .push(tvalid && tready), .tail(tdata), .pop(pop), .head(wdata), .level(level)
  );

  always @(posedge clk) begin
    beats_to_send <= !rst_n ? 5'd0 : issue ? beats : beats_to_send - {4'b0, pop};
    open_bursts   <= !rst_n ? 4'd0 : open_bursts + {3'b0, issue} - {3'b0, bvalid};
  end
endmodule
