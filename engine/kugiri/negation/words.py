"""Words as the learners see them. Each of their traits is a 32-bit symbol that means the same in every corpus."""

import unicodedata
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import regex

from kugiri.arrays import Array, Ints, Mask
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.labels import Labels
from kugiri.monitor import Monitor
from kugiri.structures.span_table import number_spans

NOTHING = np.int32(-1)
"""The symbol of what lies outside the sentence."""

_LOOKALIKES = regex.compile(r"([\p{Quotation_Mark}`]+)|(\p{Pd}+)")
_SHAPES = [r"\P{Alnum}+", r"\d[\d.,]*", r"\p{Ll}+", r"\p{Lu}\p{Ll}*", r"\p{Lu}+", r"[\p{Ll}\-]+"]
_SHAPES += [r"\p{Han}+", r"\p{Hiragana}+", r"[\p{Katakana}ー]+", r".*\d.*"]
_SHAPE = regex.compile("|".join(f"({shape})" for shape in _SHAPES), regex.DOTALL)
_PUNCTUATION = 1


def fold(word: str) -> str:
    """Return a word without its case and width, and with one form of quotation mark and of dash."""
    word = unicodedata.normalize("NFKC", word).lower()
    return word if word.isalnum() else _LOOKALIKES.sub(lambda found: "'" if found[1] else "-", word)


def symbols(strings: Iterable[str]) -> Ints:
    hashes = (zlib.crc32(string.encode("utf-8", "surrogatepass")) for string in strings)
    return np.fromiter(hashes, np.uint32).view(np.int32)


def joint(*parts: Array | int) -> Ints:
    """Return one symbol for each combination of symbols."""
    key = np.zeros(1, np.int64)
    for part in parts:
        key = ((key ^ key >> 29) + part + 1) * -7046029254386353131
    return (key >> 32).astype(np.int32)


def among(values: Array, ascending: Array) -> Mask:
    return ascending.searchsorted(values, "right") > ascending.searchsorted(values)


@dataclass(frozen=True, eq=False)
class Words:
    layer: Layer
    """Its columns are those that may be read: `tag`, `lemma`, and `parse` or `head` with `deprel`."""
    forms: Labels
    """Folded."""
    shapes: Ints

    @classmethod
    def of(cls, corpus: Corpus, layer: Layer) -> Self:
        numbers, firsts = number_spans(corpus.symbols, layer.starts, layer.ends, Monitor())
        spellings = Labels(corpus.extract_all(layer.starts[firsts], layer.ends[firsts]), numbers)
        if (own := layer.columns.get("form")) is not None:  # the words of a multiword token share its text
            has_own = np.array(list(map(bool, own.values)), bool)[own.codes]
            spellings = Labels.joined([spellings, own]).take(np.arange(len(layer)) + len(layer) * has_own)
        shapes = [found.lastindex if (found := _SHAPE.fullmatch(each)) else 0 for each in spellings.values]
        forms = Labels.of(map(fold, spellings.values)).take(spellings.codes)
        return cls(layer, forms, np.array(shapes, np.int32)[spellings.codes])

    def cut(self, place: Callable[[str], int]) -> "Words":
        """Return plain words with some cut in two. `place` says where in a form, or gives 0."""
        places = np.array(list(map(place, self.forms.values)), np.int32)
        layer, tokens = self.layer, np.flatnonzero(places[self.forms.codes])
        if not len(tokens):
            return self
        codes, count = self.forms.codes[tokens], len(places)
        cuts = np.maximum(layer.ends[tokens] - self.lengths[codes] + places[codes], layer.starts[tokens])
        pairs = list(zip(self.forms.values, places.tolist(), strict=True))
        halves = Labels.of([form[:at] or form for form, at in pairs] + [form[at:] for form, at in pairs])
        layer = Layer(
            np.insert(layer.starts, tokens + 1, cuts),
            np.insert(layer.ends, tokens, cuts),
            (layer.sentences + tokens.searchsorted(layer.sentences)).astype(np.int32),
        )
        forms = halves.take(np.insert(self.forms.codes, tokens + 1, codes + count))
        return replace(self, layer=layer, forms=forms, shapes=np.insert(self.shapes, tokens, self.shapes[tokens]))

    @cached_property
    def lengths(self) -> Ints:
        """Of each distinct form."""
        return np.array(list(map(len, self.forms.values)), np.int32)

    @cached_property
    def punctuation(self) -> Mask:
        return self.shapes == _PUNCTUATION

    @cached_property
    def form(self) -> Ints:
        return self.trait(str)

    @cached_property
    def spelling(self) -> Ints:
        """Shape and last two letters."""
        return joint(self.shapes, self.trait(lambda form: form[-2:]))

    @cached_property
    def lemma(self) -> Ints:
        """Or the form, for a word that has none."""
        return np.where(lemmas, lemmas, self.form) if (lemmas := self.column("lemma", fold)) is not None else self.form

    @cached_property
    def tag(self) -> Ints | None:
        return self.column("tag")

    def trait(self, of_form: Callable[[str], str]) -> Ints:
        return symbols(map(of_form, self.forms.values))[self.forms.codes]

    def column(self, name: str, spelt: Callable[[str], str] = str) -> Ints | None:
        """Return a column's symbols, in which 0 is an empty cell."""
        labels = self.layer.columns.get(name)
        return None if labels is None else symbols(map(spelt, labels.values))[labels.codes]

    def sentences_at(self, tokens: Array) -> tuple[Ints, Ints]:
        """Return the first token of each token's sentence, and the one after its last."""
        numbers = self.layer.sentences.searchsorted(tokens, "right")
        return self.layer.sentences[numbers - 1], self.layer.sentences[numbers]

    def covered(self, starts: Array, ends: Array) -> tuple[Array, Array]:
        """Return the first token that each span of the text overlaps, and the one after the last."""
        return self.layer.ends.searchsorted(starts, "right"), self.layer.starts.searchsorted(ends)


class Context:
    """Reads the traits of words at and around some tokens, within their sentences."""

    def __init__(self, words: Words, tokens: Array) -> None:
        self._firsts, self._stops = words.sentences_at(tokens)

    def __call__(self, trait: Array, places: Array) -> Ints:
        return np.where((places >= self._firsts) & (places < self._stops), trait.take(places, mode="clip"), NOTHING)
