"""Names, chunks and other spans, learned from examples."""
