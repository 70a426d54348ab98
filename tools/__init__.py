"""Programs for those who work on Kugiri."""
