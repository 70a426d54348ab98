"""The Negation tab of the Marks panel."""
