"""Treelet translation."""
