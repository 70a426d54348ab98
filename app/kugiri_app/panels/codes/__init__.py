"""The parts of Codes."""
