"""A feed-forward network that scores the actions open to a state, from the tokens that the state points at."""
