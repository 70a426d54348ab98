"""The sentences that best stand for many."""
