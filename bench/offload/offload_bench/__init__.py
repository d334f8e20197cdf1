"""The parts of bench-offload. The folder `programs` holds the scripts that they time."""
