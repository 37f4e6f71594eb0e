"""Simulation: of the C++, of the Verilog, and of a whole board."""
