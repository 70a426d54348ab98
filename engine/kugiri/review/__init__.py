"""People's decisions: what they add up to, how they are shown, and how far two people agree."""
