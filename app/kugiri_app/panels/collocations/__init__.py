"""The parts of Collocations."""
