"""Finds a string among one side's words, whether or not tokenising has put spaces into it."""

from typing import NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Ints, ranges
from kugiri.corpus.corpus import encode, matching
from kugiri.corpus.layer import Layer
from kugiri.corpus.plain_words import ALONE
from kugiri.corpus.search_copy import folded
from kugiri.labels import Labels

_UNSPACED = rf"[{ALONE}\p{{scx=Katakana}}\p{{East_Asian_Width=F}}]"


class Runs(NamedTuple):
    """Half-open ranges of tokens."""

    firsts: Array
    stops: Array

    def take(self, chosen: Array) -> "Runs":
        return Runs(self.firsts[chosen], self.stops[chosen])


class Spelling(NamedTuple):
    """The folded words end to end. A space parts them where the text has one, but not in a script without spaces."""

    letters: Ints
    starts: Array
    ends: Array

    @classmethod
    def of(cls, forms: Labels, words: Layer) -> Self:
        sizes = np.array(list(map(len, forms.values)), np.int64)
        spelt, stops = encode("".join(f"{form} " for form in forms.values)), np.cumsum(sizes + 1)
        firsts, codes = stops - sizes - 1, forms.codes
        opens, closes = (matching(spelt[each], _UNSPACED)[codes] for each in (firsts, stops - 2))
        spaced = np.append((words.starts[1:] != words.ends[:-1]) & ~closes[:-1] & ~opens[1:], True)[: len(codes)]
        lasts = words.sentences[1:] - 1
        spaced[lasts] = True
        lengths = sizes[codes] + spaced
        letters, ends = spelt[ranges(firsts[codes], firsts[codes] + lengths)], np.cumsum(lengths)
        letters[ends[lasts] - 1] = ord("\n")
        return cls(letters, ends - lengths, ends - spaced)

    def find(self, text: str, *, whole: bool) -> Runs:
        """Return the words that hold each occurrence. With `whole` it must begin and end where words do."""
        wanted = encode(" ".join(folded(text, fold_case=True).split()))
        unspaced = matching(wanted, _UNSPACED)
        wanted = wanted[(wanted != ord(" ")) | ~(np.roll(unspaced, 1) | np.roll(unspaced, -1))]
        places = np.flatnonzero(self.letters == (wanted[0] if len(wanted) else -1))
        for offset, letter in enumerate(wanted[1:].tolist(), 1):
            places = places[self.letters.take(places + offset, mode="clip") == letter]
        found = Runs(self.starts.searchsorted(places, "right") - 1, self.ends.searchsorted(places + len(wanted)) + 1)
        if whole:
            return found.take(
                (self.starts[found.firsts] == places) & (self.ends[found.stops - 1] == places + len(wanted))
            )
        return found.take(np.flatnonzero(np.diff(found.firsts, prepend=-1)))
