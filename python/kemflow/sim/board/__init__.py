"""A simulated board under the real pynq and XRT libraries, so that the drivers run unchanged."""
