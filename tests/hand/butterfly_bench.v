// Every product, every Compress and Decompress, and random butterflies, against plain arithmetic.
module butterfly_bench;
  localparam integer Q = 3329, LATENCY = 7;
  localparam [5:0] SUMS = 32, HALVES = 16, SUBTRACTS = 8, CROSSES = 4, COMPRESSES = 2;
  localparam [5:0] DECOMPRESSES = 1;

  reg clk = 0;
  reg [5:0] mode;
  reg [11:0] a, b, w;
  wire [11:0] x, y;
  reg [23:0] expected[0:7];
  integer checks = 0, i, j, seed = 203;

  hand_butterfly butterfly (
      .clk(clk), .a(a), .b(b), .w(w), .sums(mode[5]), .halves(mode[4]), .subtracts(mode[3]),
      .crosses(mode[2]), .compresses(mode[1]), .decompresses(mode[0]), .x(x), .y(y)
  );

  task check(input [5:0] its_mode, input integer its_a, its_b, its_w, its_x, its_y);
    begin
      {mode, a, b, w} = {its_mode, its_a[11:0], its_b[11:0], its_w[11:0]};
      expected[checks%8] = {its_x[11:0], its_y[11:0]};
      #1 clk = 1;
      #1 clk = 0;
      checks = checks + 1;
      if (checks >= LATENCY && {x, y} != expected[(checks-LATENCY)%8]) begin
        $fatal(1, "check %0d gives %0d and %0d", checks - LATENCY, x, y);
      end
    end
  endtask

  function integer draw(input integer unused);
    begin
      seed = seed * 1103515245 + 12345;
      draw = (seed >> 8) % Q;
    end
  endfunction

  task both_directions(input integer u, v, zeta);
    begin
      check(CROSSES, u, v, zeta, (u + Q - v * zeta % Q) % Q, (u + v * zeta) % Q);
      check(SUMS | HALVES | SUBTRACTS, u, v, zeta, (u + v) * 1665 % Q, (v + Q - u) * zeta % Q);
    end
  endtask

  initial begin
    for (i = 0; i < Q; i = i + 1) begin
      for (j = i; j < Q; j = j + 1) check(0, 0, i, j, 0, i * j % Q);
      for (j = 1; j <= 11; j = j + 1) begin
        check(COMPRESSES, 0, i, 1 << j, 0, ((i << j + 1) + Q) / (2 * Q));  // FIPS 203 (4.7)
      end
      if (i < 2048) check(DECOMPRESSES, 0, i, Q, 0, (2 * Q * i + 2048) / 4096);  // (4.8)
      both_directions(i, Q - 1 - i, 1);
      both_directions(i, (Q - i) % Q, 1);
      both_directions(i, i, 1);
      repeat (20) both_directions(i, draw(0), draw(0));
    end
    repeat (LATENCY) check(0, 0, 0, 0, 0, 0);
    $display("PASS %0d", checks);
    $finish;
  end
endmodule
