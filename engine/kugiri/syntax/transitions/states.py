"""What the transition systems share.

A state is a row of integers that points back at the state it came from, and is never changed or copied whole. So an
action costs the same however long the sentence is. Words are numbered from 0 within their sentence.
"""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Ints

TAGGING, ARC_STANDARD, ARC_EAGER, DELETION = range(4)

NONE = -1
"""No word, no label, or no decision."""
ROOT = -2
"""The head of the word that has none."""

BACK, ACTION, WORD, LABEL, HEAD, NEXT, OWN = range(7)
"""A state's fields: its forerunner, the action that made it, the word which that gave a label and a head, and the
first word not yet read. From `OWN` on they are the system's."""
FIELDS = OWN + 19

GIVEN_LABEL, GIVEN_PART, GIVEN_HEAD, FIRST_DEPENDENT, LAST_DEPENDENT, WORDS_WANTED = range(6)
"""The columns of what is given about each word: the right answer in training, and people's decisions afterwards."""

PENALTY = np.float32(1000)
"""What an action loses for going against something given. It stays possible, as decisions may contradict each other."""


class System(NamedTuple):
    kind: int
    labels: Ints
    """For each label that a word can get, its two parts: UPOS and XPOS, for instance."""
    actions: int
    slots: int
    """How many words a state points at."""
    facts: int
    """How many other things describe it."""
    values: int
    """How many values a fact can take."""


def nothing_given(words: int) -> Ints:
    return np.tile(np.array([NONE, NONE, NONE, np.iinfo(np.int32).max, NONE, NONE], np.int32), (words, 1))
