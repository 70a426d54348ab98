"""Tagging, parsing and sentence compression by one globally normalised network."""
