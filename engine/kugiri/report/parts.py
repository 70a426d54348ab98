"""What a report that is made in one step can hold."""

PARTS = ["saved", "variables", "phrases", "words", "compare", "network", "codes"]
