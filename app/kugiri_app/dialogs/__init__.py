"""Questions, messages and the import dialog."""
