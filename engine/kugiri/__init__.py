"""Kugiri: an offline workbench for text that no dictionary covers."""
