"""Words and documents as vectors, and maps of them."""
