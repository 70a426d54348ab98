"""Learning algorithms over plain arrays. They know no corpus."""
