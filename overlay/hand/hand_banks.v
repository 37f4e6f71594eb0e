// Polynomials in two banks, each word a pair of coefficients (Xing & Li, 3.2). A pair's bank is
// the parity of its index. A butterfly's two indices differ in one bit, so they never share a bank.
// Results go back in place.
//
//   cycle 0        the rows, which are a polynomial and an index without its last bit
//         1        `low` and `high`
//         LATENCY  `new_low` and `new_high` are written, if that was asked in cycle 0
module hand_banks #(
    parameter ROW_BITS = 9,
    parameter LATENCY  = 10
) (
    input  wire                clk,
    input  wire                clear,
    input  wire [ROW_BITS-1:0] low_row,
    input  wire [ROW_BITS-1:0] high_row,
    input  wire                low_bank,  // `high` is in the other
    input  wire                writes_low,
    input  wire                writes_high,
    output wire [        23:0] low,
    output wire [        23:0] high,
    input  wire [        23:0] new_low,
    input  wire [        23:0] new_high
);
  reg read_low_bank;
  wire written_low_bank;
  wire [47:0] read;

  assign {high, low} = read_low_bank ? {read[23:0], read[47:24]} : read;

  always @(posedge clk) read_low_bank <= low_bank;
  hand_delay #(1, LATENCY) bank_line (
      .clk(clk), .clear(1'b0), .in(low_bank), .out(written_low_bank)
  );

  genvar bank;
  generate
    for (bank = 0; bank < 2; bank = bank + 1) begin : banks
      (* no_rw_check *) reg [23:0] pairs[0:2**ROW_BITS-1];
      reg [23:0] pair;
      wire holds_low = low_bank == bank[0];
      wire [ROW_BITS-1:0] row = holds_low ? low_row : high_row;
      wire [ROW_BITS-1:0] written_row;
      wire writes;

      hand_delay #(ROW_BITS, LATENCY) row_line (
          .clk(clk), .clear(1'b0), .in(row), .out(written_row)
      );
      hand_delay #(1, LATENCY) write_line (
          .clk(clk), .clear(clear), .in(holds_low ? writes_low : writes_high), .out(writes)
      );

      assign read[24*bank+:24] = pair;

      always @(posedge clk) begin
        pair <= pairs[row];
        if (writes) pairs[written_row] <= written_low_bank == bank[0] ? new_low : new_high;
      end
    end
  endgenerate
endmodule
