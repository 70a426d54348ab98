"""Texts beside their translations: aligning their words, and what follows from that."""
