"""The notebooks, which `pynq get-notebooks kemflow` delivers."""
