"""A made-up language beside English, in which every word's translation is known."""

import random

NOUNS = {"dog": "waru", "bird": "tiki", "child": "momo", "fish": "ika", "woman": "vaine", "canoe": "paopao"}
ADJECTIVES = {"big": "nui", "small": "iti", "red": "kura"}
VERBS = {"sees": "kite", "follows": "aru", "eats": "kai"}
WORDS = NOUNS | ADJECTIVES | VERBS


def pairs(count=80, seed=0):
    """Return tokenised pairs. The verb comes first, an adjective follows its noun, and “the” has no translation."""
    generator, made = random.Random(seed), []
    for _ in range(count):
        verb, adjectives = generator.choice(list(VERBS)), generator.sample(list(ADJECTIVES), 2)
        subject, thing = (
            [adjective, noun][generator.randrange(2) :]
            for adjective, noun in zip(adjectives, generator.sample(list(NOUNS), 2), strict=True)
        )
        own = [verb, *subject[::-1], *thing[::-1]]
        made.append((" ".join(["the", *subject, verb, *thing, "."]), " ".join([*map(WORDS.get, own), "."])))
    return made


def table(count=80):
    """Return CSV of untokenised sentences."""
    rows = [
        f"{'ab'[row % 2]},{one[:-2].capitalize()}.,{other[:-2]}.\n" for row, (one, other) in enumerate(pairs(count))
    ]
    return "".join(["speaker,text,island\n", *rows])
