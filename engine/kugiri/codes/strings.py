"""Words found with no dictionary: as strings, with the evidence that other forms or longer words could matter."""

from collections import Counter

import numpy as np

from kugiri.arrays import Ints
from kugiri.corpus.corpus import decode
from kugiri.corpus.hits import Hits
from kugiri.corpus.letters import HAN, HANGUL, HIRAGANA, KATAKANA, SPACED, UNSPACED, Letters, kind_of
from kugiri.monitor import Monitor

_LONGEST_ENDING = 3
_SAMPLE = 100
_RUN_LENGTHS = np.array([0, 12, 2, 1, 8, 2, 2])
"""How far a run of each kind is followed. Only one of katakana or spaced letters is likely to be a word to its end."""

Counts = list[tuple[str, int]]
"""Strings with their occurrences, the commonest first."""


class Strings(Letters):
    def embedded(self, hits: Hits) -> Hits:
        """Return those hits of one string that more letters of the same script touch, as 海 in 海外."""
        kinds = [HAN, KATAKANA, HANGUL, UNSPACED]
        # Particles touch most words that end in hiragana, which tells something only of a short word all in them.
        letters = self.kinds_at(np.arange(hits.starts[0], hits.ends[0])).tolist() if len(hits) else []
        if letters in ([HIRAGANA], [HIRAGANA] * 2):
            kinds.append(HIRAGANA)
        return hits.where(self._touching(hits, kinds))

    def runs_around(self, hits: Hits) -> list[str]:
        """Return the commonest runs of letters of one script in which a sample of hits lie."""
        chosen = slice(None, None, len(hits) // _SAMPLE + 1)
        starts, ends = hits.starts[chosen], hits.ends[chosen]
        first, last = self.kinds_at(starts), self.kinds_at(ends - 1)
        for step in range(_RUN_LENGTHS.max()):
            left = (self.kinds_at(starts - 1) == first) & (_RUN_LENGTHS[first] > step)
            right = (self.kinds_at(ends) == last) & (_RUN_LENGTHS[last] > step)
            if not (left.any() or right.any()):
                break
            starts, ends = starts - left, ends + right
        runs = self.index.corpus.extract_all(*map(self.index.copy.stored, (starts, ends)))
        return [run for run, _count in Counter(runs).most_common()]

    def forms(self, word: str) -> Counts:
        """Return what may be other forms of a word: 死ん for 死ぬ, or hotels for hotel."""
        kind = kind_of(word[-1])
        if kind in (HIRAGANA, HANGUL) and len(word) > 1:
            stem, longest = word[:-1], 1
        elif kind == SPACED and len(word) > 2 and word.isalpha():
            stem, longest = word[:-1] if len(word) > 4 else word, _LONGEST_ENDING
        else:
            return []
        positions, length = self.index.locate(stem)
        positions = self.index.within(positions, self.selected, Monitor())
        if kind == SPACED:
            positions = positions[self.kinds_at(positions - 1) != SPACED]
        own = word[len(stem) :].casefold()
        endings = self._endings(positions + length, kind, longest)
        return [(stem + ending, count) for ending, count in endings if ending and ending.casefold() != own]

    def _endings(self, positions: Ints, kind: int, longest: int) -> Counts:
        """Count the runs of one kind of letter at some positions. In a spaced script, a run must end its word."""
        keys, going = np.zeros(len(positions), np.int64), np.ones(len(positions), bool)
        for offset in range(longest):
            here = self.index.copy.symbols.take(positions + offset, mode="wrap")
            going &= self.kinds[here] == kind
            keys = keys << 21 | here * going
        if kind == SPACED:
            keys = keys[~(going & (self.kinds_at(positions + longest) == SPACED))]
        # Suffixes are in order, so equal runs are neighbours, except where they were cut short.
        firsts = np.flatnonzero(np.diff(keys, prepend=-1))
        distinct, places = np.unique(keys[firsts], return_inverse=True)
        keys, counts = distinct, np.bincount(places, np.diff(firsts, append=len(keys))).astype(int)
        order = np.argsort(-counts, kind="stable")
        symbols = keys[order, None] >> 21 * np.arange(longest)[::-1] & (1 << 21) - 1
        texts = (decode(self.index.copy.alphabet[row[row > 0]]) for row in symbols)
        return list(zip(texts, counts[order].tolist(), strict=True))
