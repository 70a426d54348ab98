"""Data structures over plain arrays. They know no corpus."""
