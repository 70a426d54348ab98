import collections
import itertools

import numpy as np

from kugiri.learning.seating import ALL, BIN, CONTEXT, CUSTOMERS, DISH, LABEL, TABLES, occupied
from kugiri.monitor import Monitor
from kugiri.segmentation.characters import EDGE, LETTER
from kugiri.segmentation.clauses import Clauses
from kugiri.segmentation.lattice import build_lattice
from kugiri.segmentation.method import UNKNOWN, Sample


def sample_of(*cut_clauses):
    """Return a sample with no gold, a unit for each letter, with its words and cuts. An edge is the word `|`."""
    words = ["|", *(word for clause in cut_clauses for word in (*clause.split(), "|"))]
    text = "".join(words)
    letters = {letter: number for number, letter in enumerate(dict.fromkeys(text))}
    units = np.array([letters[letter] for letter in text], np.int32)
    edges, keys = np.flatnonzero(units == 0).astype(np.int32), np.array([*map(ord, letters)], np.int32)
    clauses = Clauses(units, np.where(units == 0, EDGE, LETTER).astype(np.uint8), edges, keys)
    unknown = (np.full(len(text), UNKNOWN, width) for width in (np.int8, np.int32))
    cuts = np.array([place == 0 for word in words for place in range(len(word))], np.uint8)
    return Sample(clauses, build_lattice(clauses, Monitor()), *unknown), words, cuts


def spans(cuts):
    return list(itertools.pairwise([*np.flatnonzero(cuts).tolist(), len(cuts)]))


def counts(seating, level, column=CUSTOMERS):
    """Return a level's customers or tables by context, label and dish."""
    tallies = seating.tallies[occupied(seating, level)].tolist()
    return collections.Counter(
        {(row[CONTEXT], row[LABEL], row[DISH]): row[column] for row in tallies if row[DISH] != BIN}
    )


def restaurants(seating, level):
    """Return Teh's predictive formula for a level, over a copy of its counts."""
    customers, tables = counts(seating, level), counts(seating, level, TABLES)
    discount, strength = seating.priors[level]

    def probability(context, label, dish, parent):
        own, whole = (context, label, dish), (context, label, ALL)
        weight = customers[own] - discount * tables[own] + (strength + discount * tables[whole]) * parent
        return weight / (strength + customers[whole])

    return probability
