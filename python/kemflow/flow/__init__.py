"""From C++ to Verilog to cells, by the open flow or by AMD's tools."""
