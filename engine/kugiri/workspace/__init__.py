"""The Python API, which the window and the commands also call."""
