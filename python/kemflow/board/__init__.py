"""The drivers for a board. Only `simulated` needs the open flow."""
