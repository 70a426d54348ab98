"""Finds words, classes and patterns, and shows where they fall."""
