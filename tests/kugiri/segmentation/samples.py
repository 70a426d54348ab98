import numpy as np

from kugiri.monitor import Monitor
from kugiri.segmentation.characters import EDGE, LETTER
from kugiri.segmentation.clauses import Clauses
from kugiri.segmentation.lattice import build_lattice


def clauses_of(*clauses):
    """Return the clauses, a unit for each letter, with their lattice and their text with `|` for each edge."""
    text = "|" + "|".join(clauses) + "|"
    letters = list(dict.fromkeys(text))
    units = np.array([letters.index(letter) for letter in text], np.int32)
    kinds = np.where(units == 0, EDGE, LETTER).astype(np.uint8)
    keys = np.array([-1, *map(ord, letters[1:])], np.int32)
    found = Clauses(units, kinds, np.flatnonzero(units == 0).astype(np.int32), keys)
    return found, build_lattice(found, Monitor()), text
