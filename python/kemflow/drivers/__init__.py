"""The drivers for a board, through PYNQ and XRT."""
