"""The Parallel panel."""
