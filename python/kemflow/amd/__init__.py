"""Builds with AMD's tools: Vitis HLS, Vivado and v++.

`--scripts-only` copies this package to run where kemflow is not installed. So it imports only the
standard library and the modules that `flow.bundle` copies with it.
"""
