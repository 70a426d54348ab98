"""Where the entries of a word list stand in a text, whatever their case, width and spaces."""

from collections.abc import Sequence

import numpy as np

from kugiri.arrays import Ints, ranges
from kugiri.marks.lexicons import ABSENT, Lexicon
from kugiri.marks.spelling import folded_keys

_LONGEST = 100
"""Characters. A longer entry is no name."""
_SINGLE, _BEGIN, _INSIDE, _END = range(1, 5)


def word_list(entries: Sequence[str]) -> Lexicon:
    """Return every beginning of an entry, with whether it is a whole one."""
    entries = ["", *(entry for entry in entries if len(entry) <= _LONGEST)]
    whole = folded_keys(entries)
    keys = np.append(whole, folded_keys(entries, prefixes=True))
    return Lexicon.of(keys, ((np.arange(len(keys)) < len(whole)) & (keys != 0))[:, None])


def listed_places(entries: Lexicon, keys: Ints, powers: Ints, stops: Ints) -> Ints:
    """Return each piece's place in the longest entry over it, or 0.

    Each piece has its folded key and power, and where its sentence stops.
    """
    places, firsts, joined = np.zeros(len(keys), np.int32), np.arange(len(keys)), keys
    for length in range(1, _LONGEST + 1):
        whole = entries.find(joined)[:, 0]
        found = firsts[whole == 1]
        places[ranges(found + 1, found + length)] = _INSIDE
        places[found + length - 1] = _END
        places[found] = _BEGIN if length > 1 else _SINGLE
        going = (whole != ABSENT) & (firsts + length < stops[firsts])
        if not len(firsts := firsts[going]):
            break
        joined = joined[going] * powers[firsts + length] + keys[firsts + length]
    return places
