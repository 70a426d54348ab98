"""The two docks that serve every panel."""
