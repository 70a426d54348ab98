"""Which words go together."""
