"""Counting and applying models shard by shard, on threads or on a cluster."""
