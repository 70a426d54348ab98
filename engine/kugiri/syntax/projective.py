"""Pseudo-projective parsing (Nivre and Nilsson 2005), for trees whose arcs cross.

A crossing arc is lifted for training, and its label notes the label of the head that it left. After parsing, a word
with such a label is lowered to the nearest word that fits. Heads are numbered from 0 within their sentence.
"""

from kugiri.arrays import Ints
from kugiri.errors import InputError
from kugiri.jit import inline, kernel
from kugiri.syntax.transitions.states import NONE, ROOT

_DEEPEST, _FARTHEST = 4, 100
"""How far a word is lowered, and how far away its new head may be."""


def lifted(heads: Ints, sentences: Ints) -> Ints:
    """Return the heads once no arc crosses another or passes over the root."""
    heads = heads.copy()
    broken = _lift(heads, sentences)
    if broken != NONE:
        raise InputError("The heads of sentence {number} do not make one tree. Mend them.", number=broken + 1)
    return heads


@inline
def _depth(heads: Ints, word: int, ancestor: int, avoided: int, most: int) -> int:
    """Return how many arcs lead up from a word to an ancestor, or 0 if they are too many or pass the word avoided."""
    for depth in range(1, most + 1):
        if word == avoided or word < 0:
            break
        word = heads[word]
        if word == ancestor:
            return depth
    return 0


@kernel
def _lift(all_heads: Ints, sentences: Ints) -> int:
    """Lift short arcs first. Returns the first sentence that is no tree."""
    for sentence in range(len(sentences) - 1):
        heads = all_heads[sentences[sentence] : sentences[sentence + 1]]
        length, roots = len(heads), 0
        for head in heads:
            roots += (head == ROOT) + 2 * (head != ROOT and not 0 <= head < length)
        for word in range(length):
            if roots != 1 or not _depth(heads, word, ROOT, NONE, length):
                return sentence
        while True:
            shortest, span = NONE, length
            for word in range(length):
                head = heads[word]
                if head != ROOT and abs(head - word) < span:
                    for between in range(min(word, head) + 1, max(word, head)):
                        if not _depth(heads, between, head, NONE, length):
                            shortest, span = word, abs(head - word)
            if shortest == NONE:
                break
            heads[shortest] = heads[heads[shortest]]
    return NONE


@kernel
def lower(all_heads: Ints, sentences: Ints, all_labels: Ints, all_wanted: Ints) -> None:
    """Move each word that wants a head with some label down to one. It never moves beneath itself."""
    for sentence in range(len(sentences) - 1):
        first, stop = sentences[sentence], sentences[sentence + 1]
        heads, labels, wanted = all_heads[first:stop], all_labels[first:stop], all_wanted[first:stop]
        for word in range(len(heads)):
            if wanted[word] != NONE:
                best, nearest = heads[word], (_DEEPEST + 1) * _FARTHEST
                for other in range(max(word - _FARTHEST + 1, 0), min(word + _FARTHEST, len(heads))):
                    depth = _depth(heads, other, heads[word], word, _DEEPEST) if labels[other] == wanted[word] else 0
                    if depth and depth * _FARTHEST + abs(other - word) < nearest:
                        best, nearest = other, depth * _FARTHEST + abs(other - word)
                heads[word] = best
