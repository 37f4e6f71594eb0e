// 64 words in LUT RAM. Its user never pushes when it is full, nor pops when it is empty.
module kemflow_queue (
    input  wire        clk,
    input  wire        clear,
    input  wire        push,
    input  wire [63:0] tail,
    input  wire        pop,
    output wire [63:0] head,
    output reg  [ 6:0] level
);
  (* ram_style = "distributed" *) reg [63:0] words[0:63];
  reg [5:0] write_at, read_at;

  assign head = words[read_at];

  always @(posedge clk) begin
    if (push) words[write_at] <= tail;
    write_at <= clear ? 6'd0 : write_at + {5'b0, push};
    read_at  <= clear ? 6'd0 : read_at + {5'b0, pop};
    level    <= clear ? 7'd0 : level + {6'b0, push} - {6'b0, pop};
  end
endmodule
