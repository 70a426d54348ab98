"""The table of treelet pairs and order templates."""

from dataclasses import dataclass

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.translation.fragments import Fragments

FEATURES = {
    # What a rule keeps: log probabilities each way, of the rule and of its words, and its unlinked words on each side.
    "direct": 0.4,
    "inverse": 0.2,
    "direct words": 0.15,
    "inverse words": 0.15,
    "inserted": 0.3,
    "deleted": 0.0,
    # What follows from it.
    "rarity": 0.0,
    "words": 0.8,
    "treelets": 0.3,
    "templates": 0.3,
    "anchored templates": 0.3,
    # What the search adds.
    "unified": 0.0,
    "joins": -0.5,
    "disorder": -0.5,
    "passed": -2.0,
    "language model": 0.5,
}
"""The features of a translation, with the weights from which tuning starts."""
(
    DIRECT,
    INVERSE,
    DIRECT_WORDS,
    INVERSE_WORDS,
    INSERTED,
    DELETED,
    RARITY,
    WORDS,
    KINDS,
    _,
    _,
    UNIFIED,
    JOINS,
    DISORDER,
    PASSED,
    LANGUAGE_MODEL,
) = range(len(FEATURES))
KEPT_FEATURES = RARITY
MOST_TARGET_WORDS = 14


@dataclass(frozen=True, eq=False)
class Rules:
    """In order of their keys. Both sides of a rule point into the training pair where it was first seen."""

    keys: Array
    nodes: Ints
    covered: Array
    variables: Array
    tokens: Ints
    """The target sides, end to end: target words by their place in the training pairs, and `~n` for variables."""
    token_firsts: Ints
    examples: Ints
    """The pair of each occurrence, one rule after another."""
    example_firsts: Ints
    features: Floats

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def fragments(self) -> Fragments:
        return Fragments(self.nodes, self.covered, self.variables)

    def counts(self, rules: Array) -> Ints:
        return self.example_firsts[rules + 1] - self.example_firsts[rules]


def firsts_of(lengths: Array) -> Ints:
    return np.append(0, np.cumsum(lengths)).astype(np.int32)
