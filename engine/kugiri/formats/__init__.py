"""One file per format: bytes to documents, and layers and tables to bytes."""
