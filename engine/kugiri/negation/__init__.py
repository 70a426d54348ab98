"""Negation cues and their scopes."""
