"""The shapes that a cue can have, and the places where words have one of them."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints, Mask
from kugiri.negation.words import Words

LONGEST = 12
"""The most words in a cue."""
GAP = ""
WHOLE, PREFIX, SUFFIX, INFIX = PLACES = ("whole", "prefix", "suffix", "infix")


class Pattern(NamedTuple):
    words: tuple[str, ...]
    """Folded. A `GAP` stands for any words of the sentence, as between "neither" and "nor"."""
    place: str = WHOLE
    """Any other makes its one word an affix."""

    @classmethod
    def checked(cls, words: Sequence[str], place: str) -> "Pattern":
        """Return a pattern from a file."""
        filled = [word for word in words if word != GAP]
        if not (words[0] and words[-1] and len(filled) <= LONGEST and "".join(filled) and place in PLACES):
            raise ValueError
        return cls(tuple(words), place)

    def offset_in(self, form: str) -> int:
        """Return where the affix lies in a word, or -1."""
        affix = self.words[0]
        if self.place == INFIX:
            return form.find(affix, 1, -1)
        if self.place == PREFIX:
            return 0 if form.startswith(affix) and form != affix else -1
        return len(form) - len(affix) if form.endswith(affix) and form != affix else -1


class Cues(NamedTuple):
    patterns: Ints
    tokens: Ints
    """A row of `LONGEST` for each cue, filled up with its last word."""
    affixes: Ints
    """An affix's start and end within its word. A cue of whole words has zeros."""

    @classmethod
    def of(cls, pattern: int, tokens: Sequence[Array], affixes: Array | None = None) -> "Cues":
        """Return cues of one pattern, given the places of each of its words."""
        padded = np.column_stack([*tokens, *[tokens[-1]] * (LONGEST - len(tokens))]).astype(np.int32)
        affixes = np.zeros((len(padded), 2)) if affixes is None else affixes
        return cls(np.full(len(padded), pattern, np.int32), padded, affixes.astype(np.int32))

    @classmethod
    def joined(cls, parts: Sequence["Cues"]) -> "Cues":
        """Return the cues of all the parts, in text order."""
        every = cls(*map(np.concatenate, zip(cls.of(0, [np.empty(0)]), *parts, strict=True)))
        return every.take(np.argsort(every.tokens[:, 0], kind="stable"))

    def take(self, rows: Array | slice) -> "Cues":
        return Cues(self.patterns[rows], self.tokens[rows], self.affixes[rows])

    @property
    def is_affix(self) -> Mask:
        return self.affixes[:, 1] > 0

    @property
    def first_run_ends(self) -> Ints:
        """The last word of each cue's first unbroken stretch."""
        return self.tokens[:, 0] + np.logical_and.accumulate(np.diff(self.tokens) == 1, 1).sum(1, dtype=np.int32)

    def longest(self) -> "Cues":
        """Keep, of the cues that share a word, the one with the most words, or else the later."""
        ranks = (np.diff(self.tokens) > 0).sum(1) * len(self.tokens) + np.arange(len(self.tokens))
        best = np.zeros(self.tokens.max(initial=0) + 1, np.int64)
        np.maximum.at(best, self.tokens, ranks[:, None])
        return self.take((best[self.tokens] == ranks[:, None]).all(1))


def clitic_cutter(patterns: Sequence[Pattern], joined: Mapping[str, int]) -> Callable[[str], int]:
    """Return where to cut a cue off a word. One with an apostrophe, such as n't, ends no word by chance."""
    clitics = [words[0] for words, place in patterns if place == WHOLE and len(words) == 1 and "'" in words[0]]

    def place(form: str) -> int:
        if "'" not in form:
            return joined.get(form, 0)
        return min((len(form) - len(clitic) for clitic in clitics if form.endswith(clitic)), default=0)

    return place


def occurrences(words: Words, patterns: Sequence[Pattern]) -> Cues:
    """Return every place where the words have one of the patterns."""
    forms, parts = words.forms, []
    wanted = {word for pattern in patterns for word in pattern.words}
    code_of = {form: code for code, form in enumerate(forms.values) if form in wanted}
    likely = np.flatnonzero(np.array([form in wanted for form in forms.values], bool)[forms.codes])
    likely_codes = forms.codes[likely]
    for number, pattern in enumerate(patterns):
        if pattern.place != WHOLE:
            affix = pattern.words[0]
            offsets = np.array([pattern.offset_in(form) if affix in form else -1 for form in forms.values], np.int32)
            tokens = np.flatnonzero((offsets >= 0)[forms.codes])
            parts.append(Cues.of(number, [tokens], offsets[forms.codes[tokens], None] + [0, len(affix)]))
        elif all(word in code_of for word in pattern.words if word != GAP):
            places = [None if word == GAP else likely[likely_codes == code_of[word]] for word in pattern.words]
            parts.append(Cues.of(number, _chained(words, places)))
    return Cues.joined(parts)


def _chained(words: Words, places: Sequence[Array | None]) -> list[Array]:
    """Return the runs in which each word follows the last: at once, or as soon as it can after a gap (None)."""
    assert places[0] is not None
    chain, stops = [places[0]], words.sentences_at(places[0])[1]
    for before, tokens in itertools.pairwise(places):
        if tokens is not None:
            following = np.append(tokens, len(words.layer))[tokens.searchsorted(chain[-1], "right")]
            keep = (following < stops) & ((following == chain[-1] + 1) | (before is None))
            chain, stops = [each[keep] for each in (*chain, following)], stops[keep]
    return chain
