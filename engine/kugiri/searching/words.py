"""Finds whole words and runs of them, with or without wildcards, and words by their classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import regex

from kugiri.arrays import Array, Mask, Symbols, distinct
from kugiri.corpus.corpus import DOCUMENT_END
from kugiri.corpus.filters import listed, loose
from kugiri.corpus.hits import Hits
from kugiri.corpus.index import Index
from kugiri.corpus.layer import Layer
from kugiri.corpus.tag_scores import TAG_COLUMNS, tags_of
from kugiri.errors import InputError
from kugiri.labels import Labels
from kugiri.monitor import Monitor
from kugiri.searching.tokens import Tokens
from kugiri.threads import over_blocks

_ANY, _ABSENT = -1, -2
"""In place of a symbol: any character, and one that the corpus lacks."""
_WILDCARD_PARTS = regex.compile(
    r"(?P<stars>[*＊]+)|(?P<one>[?？])|\\(?P<literal>[*＊?？\\])|(?P<literal>[^*＊?？\\]+|\\)"
)


@dataclass(frozen=True)
class _Piece:
    """What stands between the spaces of a query. With a star it is one word, and without, any run of whole words."""

    parts: list[list[int]]
    """The symbols before, between and after its stars."""
    anchor: str
    """Its longest string, which the index can find."""

    @classmethod
    def of(cls, index: Index, text: str, *, wildcards: bool) -> Self:
        if not wildcards:
            return cls([index.copy.encode(text) or [_ABSENT]], text)
        parts: list[list[int]] = [[]]
        anchor = ""
        for found in _WILDCARD_PARTS.finditer(text):
            if found["stars"]:
                parts.append([])
            elif found["one"]:
                parts[-1].append(_ANY)
            else:
                parts[-1] += index.copy.encode(found["literal"]) or [_ABSENT]
                anchor = max(anchor, found["literal"], key=len)
        return cls(parts, anchor)

    def after(self, tokens: Tokens, firsts: Array) -> Array:
        """Return the word that follows this piece when it is read from each of `firsts`, or -1 if it does not fit."""
        text, starts = tokens.index.copy.symbols, tokens.starts[firsts]
        (head, *others), following = self.parts, np.full(len(firsts), -1)
        alive = np.flatnonzero(_stands_at(text, starts, head))
        places = starts[alive] + len(head)
        if not others:
            lasts = tokens.reaching_past(places - 1)
            following[alive] = np.where(tokens.ends[lasts] == places, lasts + 1, -1)
            return following
        tails = tokens.ends[firsts[alive]] - len(others[-1])
        for part in others[:-1]:
            places = _first_place(text, places, tails - len(part), part) + len(part)
        fitting = alive[(places <= tails) & _stands_at(text, tails, others[-1])]
        following[fitting] = firsts[fitting] + 1
        return following


def find_words(tokens: Tokens, text: str, monitor: Monitor, *, wildcards: bool = False) -> Hits:
    """Return where a text begins and ends with a word. What its spaces part follows on within a sentence."""
    pieces = [_Piece.of(tokens.index, piece, wildcards=wildcards) for piece in text.split()]
    hits = _find_pieces(tokens, pieces, monitor)
    if len(pieces) < 2 or wildcards:
        return hits
    whole = _Piece.of(tokens.index, text.strip(), wildcards=False)  # a word may hold a space
    return Hits.joined(tokens.index, [hits, _find_pieces(tokens, [whole], monitor)])


def _find_pieces(tokens: Tokens, pieces: Sequence[_Piece], monitor: Monitor) -> Hits:
    candidates = _candidates(tokens, pieces)

    def match(start: int, stop: int) -> Array:
        firsts = following = candidates[start:stop]
        for number, piece in enumerate(pieces):
            if number:
                going_on = ~tokens.opening[following]
                firsts, following = firsts[going_on], following[going_on]
            following = piece.after(tokens, following)
            firsts, following = firsts[following >= 0], following[following >= 0]
        return np.stack([tokens.starts[firsts], tokens.ends[following - 1]])

    found = over_blocks(match, len(candidates), monitor, 1 << 17)
    return Hits(tokens.index, *np.concatenate([np.empty((2, 0), np.int32), *found], axis=1))


def find_classes(index: Index, layer: Layer, text: str) -> Hits:
    """Return the words of a class, or the runs of words in a sentence whose classes are those that spaces part."""
    tags, wanted = _tags_named(layer, text)
    firsts = np.flatnonzero(wanted[0].take(tags.codes))
    if len(wanted) > 1:
        firsts = firsts[firsts + len(wanted) <= layer.sentences[np.searchsorted(layer.sentences, firsts, "right")]]
    for distance, classes in enumerate(wanted[1:], 1):
        firsts = firsts[classes[tags.codes[firsts + distance]]]
    hits = Hits.of_spans(index, layer.starts[firsts], layer.ends[firsts + len(wanted) - 1])
    return hits.where(hits.ends > hits.starts)


def _tags_named(layer: Layer, text: str) -> tuple[Labels, list[Mask]]:
    """Return the first column of tags that has every class in a text, such as UPOS, and the values that each names."""
    columns = [tags_of(layer), *(layer.columns[name] for name in TAG_COLUMNS if name in layer.columns)]
    names = text.split() or [text]
    for tags in columns:
        for reading in [text], names:
            wanted = [_classes_named(name, tags.values) for name in reading]
            if all(classes.any() for classes in wanted):
                return tags, wanted
    known = columns[0].values
    lacking = next(name for name in names if not _classes_named(name, known).any())
    raise InputError("There is no class {name}. There are {names}.", name=lacking, names=listed(known))


def _classes_named(name: str, classes: Sequence[str]) -> Mask:
    """A name also stands for the classes that go on from it with a hyphen, and a star for any class."""
    if name == "*":
        return np.array([bool(each) for each in classes], bool)
    exact = np.array([f"{each}-".startswith(f"{name}-") and bool(each) for each in classes], bool)
    loosely = [f"{loose(each)}-".startswith(f"{loose(name)}-") and bool(each) for each in classes]
    return exact if exact.any() else np.array(loosely, bool)


def _candidates(tokens: Tokens, pieces: Sequence[_Piece]) -> Array:
    """Return the words at which a match may begin, narrowed by the index where the pieces allow."""
    for before, piece in enumerate(pieces):
        starred = len(piece.parts) > 1
        if piece.anchor:
            positions = np.sort(tokens.index.locate(piece.anchor)[0])
            if len(positions) and not starred:
                head, anchor = piece.parts[0], tokens.index.copy.encode(piece.anchor) or []
                positions -= next(at for at in range(len(head)) if head[at : at + len(anchor)] == anchor)
            words = distinct(tokens.reaching_past(positions))
            return words[(words >= before) & (words < len(tokens))] - before
        if not starred:
            break
    return np.arange(len(tokens) if pieces else 0, dtype=np.int32)


def _stands_at(text: Symbols, places: Array, symbols: Sequence[int]) -> Mask:
    fitting = np.ones(len(places), bool)
    for offset, symbol in enumerate(symbols):
        here = text.take(places + offset, mode="clip")
        fitting &= here != DOCUMENT_END if symbol == _ANY else here == symbol
    return fitting


def _first_place(text: Symbols, places: Array, latest: Array, symbols: Sequence[int]) -> Array:
    """Return where the symbols first stand from each place on, or a place past the latest."""
    places, seeking = places.copy(), np.flatnonzero(places <= latest)
    while len(seeking := seeking[~_stands_at(text, places[seeking], symbols)]):
        places[seeking] += 1
        seeking = seeking[places[seeking] <= latest[seeking]]
    return places
