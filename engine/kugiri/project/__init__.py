"""A project on disk, and saved runs and models."""
