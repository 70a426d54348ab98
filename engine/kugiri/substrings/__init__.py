"""Every repeated substring of a corpus, with its statistics."""
