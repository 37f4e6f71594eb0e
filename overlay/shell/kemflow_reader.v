// Memory to stream. It asks for a burst once the queue has room for it, which hides the latency.
module kemflow_reader (
    input  wire        clk,
    input  wire        rst_n,
    input  wire        launch,
    input  wire        failed,    // start nothing more
    input  wire [60:0] first_word,
    input  wire [31:0] words,
    output wire        complete,  // every word has come from memory
    output wire        finished,

    output wire [63:0] araddr,
    output wire [ 7:0] arlen,
    output wire        arvalid,
    input  wire        arready,
    input  wire [63:0] rdata,
    input  wire        rlast,
    input  wire        rvalid,

    output wire [63:0] tdata,
    output wire        tvalid,
    input  wire        tready
);
  reg  [6:0] room;  // in the queue, less what has been asked for
  reg  [2:0] open_bursts;
  wire [6:0] level;
  wire [4:0] beats;
  wire issue, exhausted, unused_is_last;

  wire clear = !rst_n || failed;
  wire pop = tvalid && tready;

  assign tvalid   = level != 0;
  assign complete = exhausted && open_bursts == 0;
  assign finished = failed ? open_bursts == 0 : complete && level == 0;

  kemflow_bursts bursts (
      .clk(clk), .rst_n(rst_n), .launch(launch), .first_word(first_word), .words(words),
      .beats(beats), .is_last(unused_is_last), .allowed(!failed && room >= {2'b0, beats}),
      .issue(issue), .exhausted(exhausted),
      .address(araddr), .length(arlen), .valid(arvalid), .ready(arready)
  );

  kemflow_queue queue (
      .clk(clk), .clear(clear), .push(rvalid), .tail(rdata), .pop(pop), .head(tdata), .level(level)
  );

  always @(posedge clk) begin
    room <= clear ? 7'd64 : room + {6'b0, pop} - (issue ? {2'b0, beats} : 7'd0);
    open_bursts <= !rst_n ? 3'd0 : open_bursts + {2'b0, issue} - {2'b0, rvalid && rlast};
  end
endmodule
