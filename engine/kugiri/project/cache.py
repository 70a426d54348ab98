"""The coded corpus and its index as mapped files. One that is missing, damaged or stale is as good as none."""

import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import regex

from kugiri.arrays import Array, Ints, Symbols
from kugiri.corpus.corpus import Corpus, symbol_type
from kugiri.corpus.layer import Layer
from kugiri.corpus.search_copy import SearchCopy
from kugiri.project.bundle import DAMAGE, Bundle, pieces, read_bundle, require
from kugiri.project.folder import own, write_expendable
from kugiri.project.labels import all_below, columns_of, ints, with_columns
from kugiri.project.layers import Layout, placed_layer, stored_layer

if TYPE_CHECKING:
    from kugiri.corpus.index import Index

_RECIPE = 1
"""Raise it whenever the same documents would give another corpus, search copy or index."""


@dataclass(frozen=True)
class Cache:
    project: Path
    revision: str
    """The state of the documents that it is for."""

    def corpus(self) -> tuple[Corpus, Layer | None] | None:
        """Return the corpus and its imported words."""
        with suppress(OSError, *DAMAGE):
            bundle = self._read("corpus", "corpus")
            alphabet, symbols, starts = _text_of(bundle)
            ids = ints(bundle.arrays["ids"], len(starts) - 1)
            words = placed_layer(self._read("words", "layer"), Layout(ids, starts)) if bundle.details["words"] else None
            return Corpus(alphabet, symbols, starts, ids, columns_of(bundle, "metadata", len(ids))), words
        return None

    def keep_corpus(self, corpus: Corpus, words: Layer | None) -> None:
        if words is not None:
            self._write("words", stored_layer(words, Layout(corpus.ids, corpus.starts)))
        bundle = Bundle("corpus", {"words": words is not None}, {**_text_arrays(corpus), "ids": corpus.ids})
        self._write("corpus", with_columns(bundle, "metadata", corpus.metadata))

    def index(self, corpus: Corpus, fold_case: bool) -> "Index | None":
        from kugiri.corpus.index import Index  # it imports numba

        with suppress(OSError, *DAMAGE):
            bundle = self._read(_index_name(fold_case), _index_name(fold_case))
            copy = SearchCopy(*_text_of(bundle), ints(bundle.arrays["merges"]), fold_case)
            suffixes = ints(bundle.arrays["suffixes"], len(corpus.symbols) - len(copy.merges))
            require(len(copy.starts) == len(corpus.starts) and len(copy.symbols) == len(suffixes))
            require(all_below(suffixes, len(suffixes)))
            return Index(corpus, copy, suffixes)
        return None

    def keep_index(self, index: "Index") -> None:
        name = _index_name(index.copy.fold_case)
        arrays = {**_text_arrays(index.copy), "merges": index.copy.merges, "suffixes": index.suffixes}
        self._write(name, Bundle(name, {}, arrays))

    @property
    def _key(self) -> list[object]:
        return [self.revision, _RECIPE, unicodedata.unidata_version, regex.__version__]  # which decide what is folded

    def _read(self, name: str, kind: str) -> Bundle:
        bundle = read_bundle(own(self.project, "cache", name), kind, mapped=True)
        require(bundle.details["key"] == self._key)
        return bundle

    def _write(self, name: str, bundle: Bundle) -> None:
        keyed = bundle._replace(details={**bundle.details, "key": self._key})
        write_expendable(self.project, ["cache", name], pieces(keyed))


def _index_name(fold_case: bool) -> str:
    return "index" if fold_case else "index-with-case"


def _text_arrays(text: Corpus | SearchCopy) -> dict[str, Array]:
    return {"alphabet": text.alphabet, "symbols": text.symbols, "starts": text.starts}


def _text_of(bundle: Bundle) -> tuple[Ints, Symbols, Ints]:
    alphabet, symbols, starts = ints(bundle.arrays["alphabet"]), bundle.arrays["symbols"], ints(bundle.arrays["starts"])
    require(symbols.dtype == symbol_type(alphabet) and symbols.shape == (starts[-1],))
    require(all_below(symbols, len(alphabet)) and starts[0] == 0 and (starts[:-1] < starts[1:]).all())
    return alphabet, symbols, starts
