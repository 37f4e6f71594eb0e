"""The open flow: builds, simulates and synthesises the C++ in `hls/`."""
