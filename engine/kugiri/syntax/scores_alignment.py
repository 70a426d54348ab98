"""Pairs the words of two cuts of one text, as the CoNLL 2018 shared task does (Zeman et al. 2018)."""

from collections.abc import Iterator, Sequence

import numpy as np

from kugiri.arrays import Ints, Mask
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.monitor import Monitor
from kugiri.syntax.trees import forms_of

UNALIGNED = -3
"""It differs from both `ROOT` and `NO_HEAD`."""


def in_multiword_tokens(layer: Layer) -> Mask:
    shares = np.zeros(len(layer) + 1, bool)
    shares[1:-1] = (layer.starts[1:] == layer.starts[:-1]) & (layer.ends[1:] == layer.ends[:-1])
    return shares[1:] | shares[:-1]


def gold_words(corpus: Corpus, gold: Layer, predicted: Layer, monitor: Monitor) -> Ints:
    """Return the gold word that each predicted one stands for, or `UNALIGNED`.

    Plain words pair up when their spans are equal. Round a multiword token, the spellings are matched instead.
    """
    partners = np.full(len(predicted), UNALIGNED, np.int32)
    ours, theirs, found = _Cursor(gold), _Cursor(predicted), partners.data
    while ours.has_word and theirs.has_word:
        if ours.is_multiword or theirs.is_multiword:
            monitor.check()
            one, other = _multiword_stretch(ours, theirs)
            for left, right in _common(_lowered(corpus, gold, one), _lowered(corpus, predicted, other)):
                found[other.start + right] = one.start + left
        elif ours.start == theirs.start and ours.end == theirs.end:
            found[theirs.at] = ours.at
            ours.at += 1
            theirs.at += 1
            if not ours.at % 4096:
                monitor.progress(ours.at / len(gold))
        else:
            (ours if ours.start <= theirs.start else theirs).at += 1
    return partners


class _Cursor:
    def __init__(self, layer: Layer) -> None:
        self.at = 0
        self._starts, self._ends, self._multiword = layer.starts.data, layer.ends.data, in_multiword_tokens(layer).data

    @property
    def has_word(self) -> bool:
        return self.at < len(self._starts)

    @property
    def start(self) -> int:
        return self._starts[self.at]

    @property
    def end(self) -> int:
        return self._ends[self.at]

    @property
    def is_multiword(self) -> bool:
        return bool(self._multiword[self.at])

    def is_before(self, end: int) -> bool:
        """A multiword token that only begins before the end still counts, and moves the end."""
        return self.has_word and (self.start < end if self.is_multiword else self.end <= end)


def _multiword_stretch(gold: _Cursor, predicted: _Cursor) -> tuple[slice, slice]:
    """Move both cursors over the least stretch that holds the multiword token at one of them."""
    leader, other = (gold, predicted) if gold.is_multiword else (predicted, gold)
    if not other.is_multiword and other.start < leader.start:
        other.at += 1
    end, gold_first, predicted_first = leader.end, gold.at, predicted.at
    while True:  # At least one step, since a token may have no length.
        earlier = gold if gold.has_word and (not predicted.has_word or gold.start <= predicted.start) else predicted
        if earlier.is_multiword:
            end = max(end, earlier.end)
        earlier.at += 1
        if not gold.is_before(end) and not predicted.is_before(end):
            return slice(gold_first, gold.at), slice(predicted_first, predicted.at)


def _lowered(corpus: Corpus, layer: Layer, tokens: slice) -> list[str]:
    return ["".join(form.lower().split()) for form in forms_of(corpus, layer, tokens)]


def _common(one: Sequence[str], other: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the places of a longest common subsequence. Of several, it is the one that passes over `one` first."""
    longest = [[0] * (len(other) + 1) for _row in range(len(one) + 1)]
    for left in reversed(range(len(one))):
        for right in reversed(range(len(other))):
            matching = longest[left + 1][right + 1] + 1 if one[left] == other[right] else 0
            longest[left][right] = max(matching, longest[left + 1][right], longest[left][right + 1])
    left = right = 0
    while left < len(one) and right < len(other):
        if one[left] == other[right]:
            yield left, right
            left, right = left + 1, right + 1
        elif longest[left][right] == longest[left + 1][right]:
            left += 1
        else:
            right += 1
