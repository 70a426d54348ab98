"""Words learned from the text itself."""
