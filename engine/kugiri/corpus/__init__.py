"""The text, its search copy and index, and annotations over it."""
