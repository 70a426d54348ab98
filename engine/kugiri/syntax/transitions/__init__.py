"""Three transition systems, and the one search and training that serve them all (Andor et al. 2016)."""
