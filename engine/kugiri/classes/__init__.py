"""Word classes for words that are already cut."""
