"""The Syntax panel."""
