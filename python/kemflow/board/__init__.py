"""Holds the command `python -m kemflow.board.simulated`. The simulated board is in `sim`."""
