import numpy as np

TOPICS = [[f"{topic}{vowel}{end}" for vowel in "aeiou" for end in "nt"] for topic in "bkmz"]


def topical_lines(count=400):
    """Each line keeps to one topic, whose words share a first letter."""
    generator = np.random.default_rng(0)
    return [" ".join(generator.choice(TOPICS[line % 4], 8)) + " ." for line in range(count)]


def tree(fan=3, depth=3):
    """Each name is its parent's and one more digit."""
    level, pairs = ["n"], []
    for _ in range(depth):
        level = [f"{parent}{digit}" for parent in level for digit in range(fan)]
        pairs += [(child, child[:-1]) for child in level]
    return pairs
